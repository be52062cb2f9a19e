package io.cloudconnectors.core.engine;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The thread that brings a writer its rows. Zeta's multi-table writer takes a checkpoint once its
 * queue is empty, though this thread may still hold the last row. When it holds none, it is in a
 * timed wait for the next.
 */
public final class DeliveryThread {
  private static final long LONGEST_WAIT = TimeUnit.MILLISECONDS.toNanos(500);
  private static final long STEP = TimeUnit.MILLISECONDS.toNanos(1);

  private @Nullable Thread thread;

  /** The writer calls this for each row, under its own lock. */
  public void delivers() {
    thread = Thread.currentThread();
  }

  /** Whether the thread is waiting for a lock that a checkpoint holds, and so has a row. */
  @SuppressWarnings("ReferenceEquality") // A thread equals only itself.
  public boolean holdsRow() {
    Thread other = thread;
    if (other == null || other == Thread.currentThread()) {
      return false;
    }
    long deadline = System.nanoTime() + LONGEST_WAIT;
    while (other.getState() == Thread.State.RUNNABLE && System.nanoTime() - deadline < 0) {
      LockSupport.parkNanos(STEP);
    }
    return other.getState() == Thread.State.BLOCKED;
  }
}
