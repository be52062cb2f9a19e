package io.cloudconnectors.bigtable.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.bigtable.v2.ReadChangeStreamResponse;
import com.google.bigtable.v2.RowRange;
import com.google.protobuf.ByteString;
import io.cloudconnectors.core.source.Split;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class PartitionsTest {
  private static RowRange range(int from, int to) {
    return RowRange.newBuilder().setStartKeyClosed(key(from)).setEndKeyOpen(key(to)).build();
  }

  /** Both ends of the keys from 0 to 9 are open. */
  private static ByteString key(int key) {
    return ByteString.copyFromUtf8(key % 9 == 0 ? "" : "" + key);
  }

  private static int number(ByteString key, int ifOpen) {
    return key.isEmpty() ? ifOpen : Integer.parseInt(key.toStringUtf8());
  }

  /** The service answers from its partitions of the moment, with tokens that are too wide. */
  @Property(seed = "1", tries = 100)
  void everyKeyIsAlwaysInExactlyOneSplit(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    List<Split> splits = new ArrayList<>(List.of(Bookmark.at(range(0, 9), 0).split()));
    for (int step = 0; step < 40; step++) {
      List<Split> running = splits.stream().filter(split -> !Partitions.isPiece(split)).toList();
      if (!running.isEmpty()) {
        Split closed = running.get(random.nextInt(running.size()));
        splits.remove(closed);
        splits.addAll(
            Partitions.successors(
                Bookmark.of(closed),
                close(Bookmark.of(closed).range(), new Random(random.nextInt(3)))));
      }
      for (Split joined :
          Partitions.join(
              splits.stream().filter(Partitions::isPiece).toList(),
              piece -> random.nextInt(4) == 0)) {
        assertThat(Partitions.isPiece(joined)).isFalse();
        splits.removeIf(piece -> joined.parents().contains(piece.name()));
        splits.add(joined);
      }
      assertThat(
              splits.stream()
                  .flatMap(split -> Bookmark.of(split).tokens().stream())
                  .map(token -> token.getPartition().getRowRange())
                  .flatMap(part ->
                      IntStream.range(
                              number(part.getStartKeyClosed(), 0), number(part.getEndKeyOpen(), 9))
                          .boxed()))
          .containsExactlyInAnyOrder(0, 1, 2, 3, 4, 5, 6, 7, 8);
    }
  }

  private static ReadChangeStreamResponse.CloseStream close(RowRange closed, Random layout) {
    int[] bounds =
        IntStream.rangeClosed(0, 9)
            .filter(key -> layout.nextInt(1000) % 3 == 0 || key % 9 == 0)
            .toArray();
    ReadChangeStreamResponse.CloseStream.Builder close =
        ReadChangeStreamResponse.CloseStream.newBuilder();
    for (int i = 1; i < bounds.length; i++) {
      if (bounds[i] > number(closed.getStartKeyClosed(), 0)
          && bounds[i - 1] < number(closed.getEndKeyOpen(), 9)) {
        close
            .addContinuationTokens(Bookmark.token(range(bounds[i - 1], bounds[i]), "token"))
            .addNewPartitionsBuilder()
            .setRowRange(range(bounds[i - 1], bounds[i]));
      }
    }
    return close.build();
  }

  @Test
  void aCloseThatLeavesKeysWithoutATokenIsNoEnd() {
    ReadChangeStreamResponse.CloseStream half =
        ReadChangeStreamResponse.CloseStream.newBuilder()
            .addContinuationTokens(Bookmark.token(range(0, 4), "token"))
            .build();
    assertThatThrownBy(() -> Partitions.successors(Bookmark.at(range(0, 9), 0), half))
        .hasMessageContaining("without tokens for all its keys");
  }
}
