package io.cloudconnectors.bigtable.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.cloud.bigtable.data.v2.BigtableDataClient;
import com.google.cloud.bigtable.data.v2.models.ChangeStreamMutation;
import com.google.cloud.bigtable.data.v2.models.ChangeStreamRecord;
import com.google.cloud.bigtable.data.v2.models.CloseStream;
import com.google.cloud.bigtable.data.v2.models.Range;
import com.google.cloud.bigtable.data.v2.models.ReadChangeStreamQuery;
import com.google.cloud.bigtable.data.v2.models.RowMutationEntry;
import com.google.cloud.bigtable.data.v2.models.SetCell;
import com.google.protobuf.ByteString;
import io.cloudconnectors.bigtable.sink.BigtableSinkFactory;
import io.cloudconnectors.core.contract.SinkRun;
import io.cloudconnectors.core.contract.SourceRun;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.source.Cursor;
import io.cloudconnectors.core.source.RowBatch;
import io.cloudconnectors.core.source.SourceSession;
import io.cloudconnectors.core.source.SourceTable;
import io.cloudconnectors.core.source.reader.ReadPlan;
import io.cloudconnectors.core.source.runtime.PipelineSource;
import io.cloudconnectors.core.standin.Faults;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import lombok.SneakyThrows;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.commons.support.ReflectionSupport;

class ChangeStreamTest extends StreamTest {
  private static RowMutationEntry anyChange(Random random) {
    RowMutationEntry entry = RowMutationEntry.create("key-" + random.nextInt(60));
    if (random.nextInt(10) == 0) {
      return entry.deleteRow();
    }
    for (int mutations = random.nextInt(1, 5); mutations > 0; mutations--) {
      String family = random.nextBoolean() ? "a" : "b";
      ByteString column = ByteString.copyFromUtf8("q" + random.nextInt(3));
      long micros = 1000L * random.nextInt(1, 5);
      switch (random.nextInt(9)) {
        case 0 -> entry.deleteFamily(family);
        case 1 -> entry.deleteCells(family, column);
        case 2 ->
            entry.deleteCells(family, column, Range.TimestampRange.create(micros, micros + 2000));
        default ->
            entry.setCell(
                family, column, micros, ByteString.copyFromUtf8("value " + random.nextInt()));
      }
    }
    return entry;
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2})
  void aLiveTableIsMirroredCellForCellThroughFaultsReshardsAndRestores(long seed) throws Exception {
    Random random = new Random(seed);
    Runnable change =
        () -> IntStream.range(0, 80).forEach(i -> service.mutate(table, anyChange(random)));
    change.run();
    String mirror = newName();
    SourceRun.State state = null;
    for (int life = 0; life < 3; life++) {
      PipelineSource source = build(CELLS + "read_mode = snapshot_and_stream");
      try (SinkRun sink =
              new SinkRun(
                  new BigtableSinkFactory(),
                  Tables.with(options("cell_mode = true, late_write_ms = 50"), "table = " + mirror),
                  source.getProducedCatalogTables().getFirst());
          SourceRun run = new SourceRun(source, 1 + life, state)) {
        service.inject(Faults.rough(seed));
        for (int round = 0; round < 3; round++) {
          change.run();
          service.reshard(table, random.nextLong());
          run.poll();
          state = run.checkpoint();
          copy(run, sink);
        }
        // What follows the last checkpoint is stored, and then comes again.
        boolean last = life == 2;
        run.poll();
        run.pollUntil(
            () -> copy(run, sink) && (!last || service.rows(mirror).equals(service.rows(table))));
        service.inject(Faults.NONE);
      }
    }
    assertThat(service.rows(mirror)).isNotEmpty().isEqualTo(service.rows(table));
    assertThat(stream.closes()).isPositive();
  }

  @SneakyThrows(IOException.class)
  private static boolean copy(SourceRun run, SinkRun sink) {
    for (SeaTunnelRow row : run.rows()) {
      sink.write(row);
    }
    run.rows().clear();
    sink.checkpoint();
    return true;
  }

  @Test
  void aRecordsMutationsReachTheMirrorInOneRequest() throws Exception {
    PipelineSource source = build(CELLS + "read_mode = stream");
    service.mutate(
        table,
        RowMutationEntry.create("key")
            .deleteFamily("a")
            .setCell("a", "x", 1000, "1")
            .deleteCells("b", "y"));
    List<SeaTunnelRow> rows;
    try (SourceRun run = new SourceRun(source, 1, null)) {
      run.pollUntil(() -> !run.rows().isEmpty());
      rows = List.copyOf(run.rows());
      assertThat(next(run, 3))
          .containsExactly(
              "-D[key, a, null, null, null, null, true]",
              "+I[key, a, x, 1000, 1, null, true]",
              "-D[key, b, y, 0, null, null, false]");
    }
    try (SinkRun sink =
        new SinkRun(
            new BigtableSinkFactory(),
            Tables.with(
                options("cell_mode = true, flush_interval_ms = 0, batch_mutation_size = 1"),
                "table = " + newName()),
            source.getProducedCatalogTables().getFirst())) {
      service.inject(Faults.NONE);
      for (SeaTunnelRow row : rows) {
        sink.write(row);
        Thread.sleep(100);
      }
      sink.checkpoint();
    }
    assertThat(service.traffic().calls()).isOne();
  }

  @Test
  void withASchemaAChangedRowComesWholeOrAsADelete() throws Exception {
    set("key", "a:x", 2000, "old");
    set("key", "b:y", 2000, "kept");
    try (SourceRun run =
        new SourceRun(build(ROWS + "read_mode = stream, start_mode = latest"), 1, null)) {
      set("key", "a:x", 3000, "new");
      assertThat(next(run, 1)).containsExactly("+U[key, new, kept]");
      set("key", "a:x", 1000, "hidden");
      assertThat(next(run, 1)).containsExactly("+U[key, new, kept]");
      service.mutate(
          table,
          RowMutationEntry.create("key")
              .deleteCells(
                  "a", ByteString.copyFromUtf8("x"), Range.TimestampRange.create(3000L, 4000L)));
      assertThat(next(run, 1)).containsExactly("+U[key, old, kept]");
      service.delete(table, List.of("key"));
      assertThat(next(run, 1)).containsExactly("-D[key, null, null]");
    }
  }

  @Test
  void aChangeThatComesLateFromAnotherClusterUndoesNoLaterOneAndGarbageIsCollected()
      throws Exception {
    try (SourceRun run = new SourceRun(build(CELLS + "read_mode = stream"), 1, null)) {
      Instant before = Instant.now();
      set("key", "a:x", 1000, "won");
      stream.record(
          ByteString.copyFromUtf8("key"),
          RowMutationEntry.create("key")
              .setCell("a", "x", 1000, "lost")
              .toProto()
              .getMutationsList(),
          "cluster-b",
          before);
      stream.record(
          ByteString.copyFromUtf8("old"),
          RowMutationEntry.create("old")
              .deleteCells(
                  "a", ByteString.copyFromUtf8("x"), Range.TimestampRange.create(0L, 2000L))
              .toProto()
              .getMutationsList(),
          "",
          Instant.now());
      assertThat(next(run, 4))
          .contains("-D[old, a, x, 0, null, 2000, false]")
          .filteredOn(row -> row.contains("[key"))
          .containsExactly(
              "+I[key, a, x, 1000, won, null, false]",
              "-D[key, a, null, null, null, null, true]",
              "+I[key, a, x, 1000, won, null, false]");
    }
  }

  @Test
  void aMergeThatOnlyOnePartitionHeardOfLosesNothing() throws Exception {
    stream.partitionAt(List.of("m"));
    SourceRun.State state;
    try (SourceRun run = new SourceRun(build(CELLS + "read_mode = stream"), 1, null)) {
      state = run.checkpoint();
    }
    // Only one of the two splits is restored at first, so the other is between calls during the
    // merge.
    stream.partitionAt(List.of());
    byte[] between = state.splits().removeLast();
    try (SourceRun run = new SourceRun(build(CELLS + "read_mode = stream"), 1, state)) {
      Instant settled = Instant.now().plusMillis(700);
      run.pollUntil(() -> stream.closes() > 0 && Instant.now().isAfter(settled));
      state = run.checkpoint();
    }
    stream.partitionAt(List.of("m"));
    state.splits().add(between);
    set("a", "a:x", 1000, "1");
    set("z", "a:x", 1000, "1");
    try (SourceRun run = new SourceRun(build(CELLS + "read_mode = stream"), 2, state)) {
      assertThat(next(run, 2))
          .containsExactlyInAnyOrder(
              "+I[a, a, x, 1000, 1, null, false]", "+I[z, a, x, 1000, 1, null, false]");
    }
  }

  @Test
  void aCheckpointThatHasAMergedPartitionAndItsPartsReadsItOnce() throws Exception {
    stream.partitionAt(List.of("m"));
    SourceRun.State state;
    byte[] before;
    try (SourceRun run = new SourceRun(build(CELLS + "read_mode = stream"), 1, null)) {
      set("a", "a:x", 1000, "1");
      next(run, 1);
      stream.partitionAt(List.of());
      await()
          .until(() -> {
            run.poll();
            return stream.closes() == 2;
          });
      for (int polls = 0; polls < 10; polls++) {
        Thread.sleep(20);
        run.poll();
      }
      state = run.checkpoint();
      before = state.enumerator();
      set("a", "a:x", 2000, "2");
      next(run, 1);
      state.splits().addAll(run.checkpoint().splits());
    }

    try (SourceRun run =
        new SourceRun(
            build(CELLS + "read_mode = stream"), 1, new SourceRun.State(before, state.splits()))) {
      set("a", "a:x", 3000, "3");
      Instant settled = Instant.now().plusMillis(1500);
      run.pollUntil(() -> !run.rows().isEmpty() && Instant.now().isAfter(settled));
      assertThat(next(run, 1)).containsExactly("+I[a, a, x, 3000, 3, null, false]");
    }
  }

  @Test
  void largeRowsAfterSmallOnesAreLookedUpAFewAtATime() throws Exception {
    IntStream.range(0, 40).forEach(i -> set("large-" + i, "a:x", 1000, "x".repeat(500_000)));
    Thread.sleep(10);
    ReadPlan plan =
        (ReadPlan)
            ReflectionSupport.tryToReadFieldValue(
                    PipelineSource.class.getDeclaredField("plan"),
                    build(ROWS + "read_mode = stream, start_mode = latest"))
                .get();
    SourceTable source = plan.tables().values().iterator().next();
    IntStream.range(0, 1000).forEach(i -> set("small-" + i, "a:x", 1000, "1"));
    IntStream.range(0, 40).forEach(i -> set("large-" + i, "b:y", 1000, "1"));
    Set<Object> keys = new HashSet<>();

    try (SourceSession session = source.open();
        Cursor cursor = session.cursor(source.splits(1).getFirst())) {
      Thread.sleep(500);
      await()
          .pollInterval(Duration.ofMillis(1))
          .until(() -> {
            RowBatch batch = cursor.fetch(new RowBatch());
            assertThat(batch.wireBytes()).isLessThan(3 << 20);
            batch.rows().forEach(row -> keys.add(row.getField(0)));
            return keys.size() == 1040;
          });
    }
  }

  @Test
  void aThousandIdlePartitionsNeedFewThreads() throws Exception {
    List<String> keys = IntStream.range(1, 1000).mapToObj("key-%03d"::formatted).toList();
    stream.partitionAt(keys);
    service.mutate(
        table,
        keys.stream()
            .map(key -> RowMutationEntry.create(key).setCell("a", "x", 1000, "1"))
            .toArray(RowMutationEntry[]::new));
    try (SourceRun run = new SourceRun(build("cell_mode = true, read_mode = stream"), 1, null)) {
      run.pollUntil(() -> run.rows().size() >= keys.size(), Duration.ZERO);
      assertThat(service.traffic().mostAtOnce()).isGreaterThanOrEqualTo(999);
      assertThat(connectorThreads()).hasSizeLessThan(30);
    }
  }

  @Test
  void googlesOwnClientReadsTheStandIn() throws Exception {
    Instant start = Instant.now();
    stream.partitionAt(List.of("m"));
    IntStream.range(0, 20)
        .forEach(i ->
            service.mutate(
                table,
                RowMutationEntry.create("key")
                    .setCell("a", "x", 1000, "value " + i)
                    .deleteFamily("b")));
    try (BigtableDataClient client = service.openClient()) {
      List<Range.ByteStringRange> partitions =
          client.generateInitialChangeStreamPartitions(table).stream().toList();
      assertThat(partitions).hasSize(2);
      service.inject(Faults.NONE.withDropRate(0.2));
      List<String> values = new ArrayList<>();
      for (ChangeStreamRecord record :
          client.readChangeStream(
              ReadChangeStreamQuery.create(table)
                  .streamPartition(partitions.getFirst())
                  .startTime(start))) {
        if (record instanceof ChangeStreamMutation change
            && values.add(((SetCell) change.getEntries().getFirst()).getValue().toStringUtf8())
            && values.size() == 20) {
          stream.partitionAt(List.of());
        } else if (record instanceof CloseStream close) {
          assertThat(close.getNewPartitions())
              .containsExactly(Range.ByteStringRange.create("", ""));
        }
      }
      assertThat(values).isEqualTo(IntStream.range(0, 20).mapToObj(i -> "value " + i).toList());
    }
  }
}
