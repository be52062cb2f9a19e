package io.cloudconnectors.bench;

import io.cloudconnectors.testkit.Receipt;
import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * A receipt for each thread of a peer that reads, so that its threads never wait for each other.
 */
public final class Receipts {
  private static final Queue<Receipt> ALL = new ConcurrentLinkedQueue<>();
  private static final ThreadLocal<Receipt> OWN =
      ThreadLocal.withInitial(() -> {
        Receipt receipt = new Receipt();
        ALL.add(receipt);
        return receipt;
      });

  private Receipts() {}

  public static Receipt ofThisThread() {
    return OWN.get();
  }

  /** Hands them to the harness, once all threads are done. */
  public static void save(Trial trial) throws IOException {
    for (Receipt receipt : ALL) {
      trial.recording().save(receipt);
    }
  }
}
