package io.cloudconnectors.core.sink.buffer;

import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.core.failure.TableActivity;
import io.cloudconnectors.core.report.BadRowPolicy;
import io.cloudconnectors.core.report.Meters;
import io.cloudconnectors.core.report.Tally;
import io.cloudconnectors.core.sink.Entry;
import io.cloudconnectors.core.sink.Sender;
import io.cloudconnectors.core.sink.SinkSettings;
import io.cloudconnectors.core.sink.TableAdmin;
import java.util.Collections;
import java.util.function.Consumer;
import lombok.RequiredArgsConstructor;

/** The write pipeline outside a sink task, for a {@link TableAdmin} that deletes row by row. */
@RequiredArgsConstructor
public final class BulkWrite implements TableAdmin.BulkWriter {
  private final String table;
  private final RetryPolicy retries;
  private final SinkSettings settings;

  @Override
  public void write(Sender sender, Consumer<Consumer<Entry>> producer) {
    WritePipeline pipeline =
        new WritePipeline(settings, new WriteReport(table, BadRowPolicy.FAIL, Meters.unwatched()));
    WriteLimits limits = new WriteLimits(settings.maxRowsPerSecond(), sender.unitsPerSecond());
    TableBuffer buffer =
        pipeline.join(
            new Target(
                "write to " + table, new Tally(), sender, retries, limits, new TableActivity()));
    try {
      producer.accept(
          entry -> pipeline.write(buffer, new PendingEntry(entry, null), Collections.emptyList()));
      pipeline.drain();
      // A delete that landed late would remove a row that the job has written since.
      pipeline.waitOutUnanswered(buffer);
    } finally {
      pipeline.leave(() -> {});
    }
  }
}
