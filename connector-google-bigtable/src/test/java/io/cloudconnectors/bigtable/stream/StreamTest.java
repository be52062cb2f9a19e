package io.cloudconnectors.bigtable.stream;

import com.google.cloud.bigtable.data.v2.models.RowMutationEntry;
import io.cloudconnectors.bigtable.BigtableTest;
import io.cloudconnectors.bigtable.source.BigtableSourceFactory;
import io.cloudconnectors.bigtable.standin.MockChangeStream;
import io.cloudconnectors.core.contract.SourceRun;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.source.runtime.PipelineSource;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.seatunnel.common.constants.JobMode;
import org.junit.jupiter.api.BeforeEach;

/** A table with a change stream. */
abstract class StreamTest extends BigtableTest {
  static final String CELLS = "cell_mode = true, read_timeout_ms = 8000, ";
  static final String ROWS =
      "schema { " + columns("rowkey string", "a:x string", "b:y string") + " }, ";

  MockChangeStream stream;

  @BeforeEach
  void createTable() {
    service.createTable(table, "a", "b");
    stream = service.enableStream(table, Duration.ofDays(1));
  }

  PipelineSource build(String block) {
    return SourceRun.build(new BigtableSourceFactory(), options(block), JobMode.STREAMING);
  }

  void set(String key, String column, long micros, String value) {
    service.mutate(
        table,
        RowMutationEntry.create(key)
            .setCell(column.substring(0, 1), column.substring(2), micros, value));
  }

  static List<String> next(SourceRun run, int rows) throws Exception {
    run.pollUntil(() -> run.rows().size() >= rows);
    List<String> shown =
        run.rows().stream()
            .map(row ->
                row.getRowKind().shortString()
                    + Stream.of(row.getFields()).map(Excerpt::of).toList())
            .toList();
    run.rows().clear();
    return shown;
  }
}
