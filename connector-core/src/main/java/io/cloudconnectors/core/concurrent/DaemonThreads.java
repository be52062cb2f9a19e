package io.cloudconnectors.core.concurrent;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import lombok.RequiredArgsConstructor;

/** Makes our threads: recognisable in a thread dump, and never what keeps a JVM alive. */
@RequiredArgsConstructor
public final class DaemonThreads implements ThreadFactory {
  public static final String PREFIX = "cloud-connector-";

  private final String role;
  private final AtomicInteger count = new AtomicInteger();

  @Override
  public Thread newThread(Runnable task) {
    Thread thread = new Thread(task, PREFIX + role + "-" + count.incrementAndGet());
    thread.setDaemon(true);
    return thread;
  }
}
