package io.cloudconnectors.core.concurrent;

import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

/**
 * Runs a vendor's code on a thread that ends with it. Netty, Jackson and the SDKs keep objects in
 * thread-local variables. On one of the engine's pooled threads those would keep the job's class
 * loader, and so all its classes, for as long as the thread lives.
 */
public final class OwnThread {
  private OwnThread() {}

  /**
   * Returns when the work has ended, and throws what it has thrown. An interrupt is passed on to
   * it.
   */
  public static <T> T get(Supplier<T> work) {
    FutureTask<T> task = new FutureTask<>(work::get);
    Thread thread = new DaemonThreads("control").newThread(task);
    thread.start();
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return task.get();
        } catch (InterruptedException e) {
          interrupted = true;
          thread.interrupt();
        }
      }
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error) {
        throw (Error) e.getCause();
      }
      throw (RuntimeException) Objects.requireNonNull(e.getCause());
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
