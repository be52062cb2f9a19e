package io.cloudconnectors.bigtable.sink;

import static io.cloudconnectors.core.contract.Tables.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.bigtable.admin.v2.ColumnFamily;
import com.google.bigtable.v2.MutateRowsRequest;
import com.google.bigtable.v2.Mutation;
import com.google.cloud.bigtable.data.v2.models.Range;
import com.google.cloud.bigtable.data.v2.models.RowMutationEntry;
import com.google.protobuf.ByteString;
import io.cloudconnectors.bigtable.client.TableDefinition;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.sink.Entry;
import io.cloudconnectors.core.sink.TableAdmin;
import io.cloudconnectors.core.sink.Upstream;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.LongSupplier;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.apache.seatunnel.api.configuration.ReadonlyConfig;
import org.junit.jupiter.api.Test;

class MutationEncoderTest {
  private static final String VERSIONED = "version_column = at";
  private static final TableDefinition MICROSECONDS =
      new TableDefinition(
          TableAdmin.Presence.PRESENT, Map.of("cf", ColumnFamily.getDefaultInstance()), 1);

  private static MutationEncoder encoder(
      String block, TableDefinition definition, LongSupplier clock) {
    JobOptions options =
        new BigtableSinkFactory()
            .read(
                ReadonlyConfig.fromMap(
                    Tables.hocon(
                        "project_id = p, instance_id = i, table = t, rowkey_column = id\n"
                            + block)));
    Upstream upstream =
        Upstream.of(
            Tables.of(
                "t",
                "columns = [{name = id, type = bytes}, {name = at, type = bigint}, {name = a, type = bytes}]"));
    return new MutationEncoder(
        BigtableSinkSettings.from(options, upstream), definition, new CellClock(clock));
  }

  /** Less the origin of timestamps, which Bigtable takes to be the user if it is not given. */
  private static MutateRowsRequest.Entry googles(RowMutationEntry entry) {
    MutateRowsRequest.Entry.Builder proto = entry.toProto().toBuilder();
    proto.getMutationsBuilderList().forEach(Mutation.Builder::clearTimestampOrigin);
    return proto.build();
  }

  @Property(tries = 300, seed = "1")
  void aRunOfChangesIsTheEntryThatGooglesClientBuilds(
      @ForAll @IntRange(min = 1, max = 300) int keyLength,
      @ForAll @IntRange(max = 20_000) int valueLength,
      @ForAll @LongRange(max = 1L << 62) long micros,
      @ForAll Random random)
      throws IOException {
    byte[] key = new byte[keyLength];
    byte[] value = new byte[valueLength];
    random.nextBytes(key);
    random.nextBytes(value);
    MutationEncoder encoder =
        encoder(VERSIONED + ", version_unit = microseconds", MICROSECONDS, () -> 0);
    Entry delete = encoder.delete(row(key, micros, null));
    Entry upsert = encoder.upsert(row(key, micros, value));

    ByteString a = ByteString.copyFromUtf8("a");
    Range.TimestampRange range = Range.TimestampRange.unbounded().endClosed(micros);
    MutateRowsRequest.Entry expected =
        googles(
            RowMutationEntry.create(ByteString.copyFrom(key))
                .deleteCells("cf", a, range)
                .deleteCells("cf", ByteString.EMPTY, range)
                .setCell("cf", a, micros, ByteString.copyFrom(value)));
    assertThat(
            MutateRowsRequest.Entry.parseFrom(
                ByteString.copyFrom(delete.bytes()).concat(ByteString.copyFrom(upsert.bytes()))))
        .isEqualTo(expected);
    assertThat(delete.mutations() + upsert.mutations()).isEqualTo(expected.getMutationsCount());
  }

  @Test
  void timestampsDoNotGoBackWithTheClock() throws IOException {
    Iterator<Long> clock = List.of(0L, 5L, 3L, 6L).iterator();
    MutationEncoder encoder = encoder("", TableDefinition.UNKNOWN, clock::next);
    for (long expected : List.of(5000L, 5000L, 6000L)) {
      Entry entry = encoder.upsert(row(new byte[1], 1L, null));
      assertThat(
              MutateRowsRequest.Entry.parseFrom(entry.bytes())
                  .getMutations(0)
                  .getSetCell()
                  .getTimestampMicros())
          .isEqualTo(expected);
    }
  }

  @Test
  void aCellHoldsAHundredMebibytesAndNoMore() {
    MutationEncoder encoder = encoder(VERSIONED, TableDefinition.UNKNOWN, () -> 0);
    byte[] key = {'k'};
    assertThat(encoder.upsert(row(key, 0L, new byte[100 << 20])).mutations()).isOne();
    assertThatThrownBy(() -> encoder.upsert(row(key, 0L, new byte[(100 << 20) + 1])))
        .hasMessageContainingAll("key k", "field a", "100 MiB");
  }
}
