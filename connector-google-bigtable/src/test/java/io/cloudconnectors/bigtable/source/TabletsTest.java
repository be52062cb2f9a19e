package io.cloudconnectors.bigtable.source;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.bigtable.v2.SampleRowKeysResponse;
import com.google.protobuf.ByteString;
import io.cloudconnectors.bigtable.codec.RowKey;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class TabletsTest {
  private static final KeyRange ALL = new KeyRange(RowKey.EMPTY, RowKey.EMPTY);

  private static List<SampleRowKeysResponse> samples(Collection<RowKey> keys) {
    List<SampleRowKeysResponse> samples = new ArrayList<>();
    for (RowKey key : keys) {
      samples.add(
          SampleRowKeysResponse.newBuilder()
              .setRowKey(ByteString.copyFrom(key.bytes()))
              .setOffsetBytes(1000L * (samples.size() + 1))
              .build());
    }
    return samples;
  }

  @Provide
  Arbitrary<List<RowKey>> keys() {
    return Arbitraries.of((byte) 0, (byte) 1, (byte) 127, (byte) -128, (byte) -1)
        .array(byte[].class)
        .ofMinSize(1)
        .ofMaxSize(3)
        .map(RowKey::new)
        .list()
        .ofMinSize(2)
        .ofMaxSize(40);
  }

  @Property(tries = 300, seed = "1")
  void theRangesAdjoinAndMakeUpTheWhole(
      @ForAll("keys") List<RowKey> keys,
      @ForAll @IntRange(min = 1, max = 50) int most,
      @ForAll boolean bounded) {
    List<RowKey> bounds = keys.stream().limit(2).sorted().toList();
    KeyRange whole = bounded ? new KeyRange(bounds.get(0), bounds.get(1)) : ALL;
    List<KeyRange> ranges = Tablets.of(samples(new TreeSet<>(keys)), whole).ranges(most);
    assertThat(ranges).hasSizeBetween(1, most);
    RowKey next = whole.start();
    for (KeyRange range : ranges) {
      assertThat(KeyRange.fromBytes(range.toBytes())).isEqualTo(range);
      assertThat(range.start()).isEqualTo(next);
      assertThat(ranges.size() == 1 || range.isBeforeEnd(range.start())).isTrue();
      next = range.end();
    }
    assertThat(next).isEqualTo(whole.end());
  }

  @Test
  void tabletsAreJoinedIntoEqualShares() {
    List<RowKey> keys =
        IntStream.rangeClosed(1, 100)
            .mapToObj(i -> i == 100 ? RowKey.EMPTY : new RowKey(new byte[] {(byte) i}))
            .toList();
    assertThat(Tablets.of(samples(keys), ALL).ranges(4))
        .extracting(range -> range.end().bytes())
        .containsExactly(new byte[] {25}, new byte[] {50}, new byte[] {75}, new byte[0]);
  }
}
