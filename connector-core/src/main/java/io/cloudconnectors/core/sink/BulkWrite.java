package io.cloudconnectors.core.sink;

import io.cloudconnectors.core.report.BadRowPolicy;
import io.cloudconnectors.core.report.Meters;
import java.util.function.Consumer;

/** The write pipeline outside a sink task, for a {@link TableAdmin} that deletes row by row. */
public final class BulkWrite {
  private BulkWrite() {}

  /** Returns when every entry that the producer gave is stored. */
  public static void run(
      String table, Sender sender, SinkSettings settings, Consumer<Consumer<Entry>> producer) {
    WritePipeline pipeline =
        new WritePipeline(
            settings,
            new WriteReport(table, BadRowPolicy.FAIL, Meters.unwatched()),
            System::nanoTime);
    Outbox outbox =
        pipeline.join(
            table, sender, new Quota(settings.maxRowsPerSecond(), sender.unitsPerSecond()));
    try {
      producer.accept(entry -> pipeline.write(outbox, entry));
      pipeline.drain();
    } finally {
      pipeline.leave(() -> {});
    }
  }
}
