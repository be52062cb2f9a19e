package io.cloudconnectors.core.sink;

import java.util.function.Consumer;

/** The write pipeline outside a sink task, for a {@link TableAdmin} that deletes row by row. */
public final class BulkWrite {
  private BulkWrite() {}

  /** Returns when every entry that the producer gave is stored. */
  public static void run(
      String table, Sender sender, SinkSettings settings, Consumer<Consumer<Entry>> producer) {
    WritePipeline pipeline = new WritePipeline(settings, System::nanoTime);
    Outbox outbox = pipeline.join(table, sender);
    try {
      producer.accept(entry -> pipeline.write(outbox, entry));
      pipeline.drain();
    } finally {
      pipeline.leave(() -> {});
    }
  }
}
