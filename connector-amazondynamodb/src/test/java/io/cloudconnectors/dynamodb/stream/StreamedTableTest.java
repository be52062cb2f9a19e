package io.cloudconnectors.dynamodb.stream;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.core.contract.SourceRun;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.source.runtime.PipelineSource;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.dynamodb.DynamoDbTest;
import io.cloudconnectors.dynamodb.source.DynamoDbSourceFactory;
import io.cloudconnectors.dynamodb.standin.MockStream;
import java.time.Duration;
import java.util.List;
import org.apache.seatunnel.common.constants.JobMode;
import org.junit.jupiter.api.BeforeEach;

/** A test with a ledger table that has a stream. */
abstract class StreamedTableTest extends DynamoDbTest {
  static final String STREAM = "read_mode = stream";
  static final String BOTH = "read_mode = snapshot_and_stream";
  static final String IMAGES = "NEW_AND_OLD_IMAGES";

  String table;
  MockStream stream;

  /** Old enough that its first shards opened before any job's start. */
  @BeforeEach
  void createTable() {
    table = newLedger();
    stream = service.enableStream(table, IMAGES, Duration.ofHours(2));
    stream.backdate(Duration.ZERO);
  }

  PipelineSource build(String options, JobMode mode) {
    return SourceRun.build(
        new DynamoDbSourceFactory(), Tables.with(service.sourceOptions(table), options), mode);
  }

  SourceRun start(String options, SourceRun.State state) throws Exception {
    return new SourceRun(build(options, JobMode.STREAMING), 1, state);
  }

  void put(String id, int version) {
    service.load(table, List.of(new LedgerRow(id, version, "x")));
  }

  void delete(String id) {
    service.delete(table, List.of(id));
  }

  static List<String> next(SourceRun run, int rows) throws Exception {
    run.pollUntil(() -> run.rows().size() >= rows);
    return shown(run);
  }

  static List<String> shown(SourceRun run) {
    return run.rows().stream()
        .map(row ->
            row.getRowKind().shortString()
                + (row.getArity() > 1 ? row.getField(1) : row.getField(0)))
        .toList();
  }

  static void assertFails(SourceRun run, String... parts) {
    assertThatThrownBy(
            () -> {
              try (run) {
                run.toEnd();
              }
            })
        .hasMessageContainingAll(parts);
  }
}
