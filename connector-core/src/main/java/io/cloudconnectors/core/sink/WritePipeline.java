package io.cloudconnectors.core.sink;

import io.cloudconnectors.core.ConnectorException;
import io.cloudconnectors.core.Daemons;
import io.cloudconnectors.core.Engine;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/**
 * The threads and the memory budget of one sink task, shared by all the tables that it writes.
 *
 * <p>One lock guards every {@link Outbox}, and no request is made under it. The first failure is
 * final: it wakes every waiter and is thrown from every later call.
 */
final class WritePipeline {
  /** The longest that any thread sleeps, and so how late a missed deadline may be noticed. */
  private static final long TICK = TimeUnit.MILLISECONDS.toNanos(100);

  /** Well within the three seconds after which Zeta starts a failed job again. */
  private static final long TASK_CHECK = TimeUnit.SECONDS.toNanos(1);

  private final SinkSettings settings;
  private final LongSupplier clock;
  @Getter private final WriteReport report;
  private final ExecutorService threads =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          10,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          new Daemons("write"));
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition progress = lock.newCondition();
  private final Condition alarm = lock.newCondition();

  private final Map<String, Outbox> outboxes = new LinkedHashMap<>();
  private final List<Runnable> releases = new ArrayList<>();
  private int users;
  private long heapBytes;
  private int inFlight;
  private boolean keepingTime;
  private long alarmAt = Long.MIN_VALUE;
  private volatile @Nullable ConnectorException failure;
  private volatile @Nullable Thread task;

  /** The clock gives nanoseconds. */
  WritePipeline(SinkSettings settings, WriteReport report, LongSupplier clock) {
    this.report = report;
    this.settings = settings;
    long origin = clock.getAsLong();
    this.clock = () -> clock.getAsLong() - origin;
  }

  /** Writers of one table share its outbox, and with it the order of each key. */
  Outbox join(String table, Sender sender, Quota quota) {
    lock.lock();
    try {
      users++;
      return outboxes.computeIfAbsent(table, name -> new Outbox(name, sender, settings, quota));
    } finally {
      lock.unlock();
    }
  }

  /**
   * The last writer to leave ends the threads. Only then are the writers' clients released, since
   * an outbox may send with the client of a writer that has left.
   */
  void leave(Runnable release) {
    lock.lock();
    try {
      releases.add(release);
      if (--users > 0) {
        return;
      }
      threads.shutdownNow();
    } finally {
      lock.unlock();
    }
    releases.forEach(Runnable::run);
    report.close();
  }

  /** Blocks while the table's backlog or the memory budget is full. */
  void write(Outbox outbox, Entry entry) {
    lock.lock();
    try {
      check();
      if (!hasRoom(outbox, entry)) {
        await(
            () -> hasRoom(outbox, entry),
            outbox.isFull() ? Collections.singleton(outbox) : outboxes.values());
      }
      if (!keepingTime) {
        keepingTime = true;
        threads.execute(this::keepTime);
      }
      long now = clock.getAsLong();
      long before = outbox.heapBytes();
      boolean changed = outbox.add(entry, now);
      if (entry.secondHalf != null) {
        changed |= outbox.add(entry.secondHalf, now);
      }
      heapBytes += outbox.heapBytes() - before;
      if (changed) {
        dispatch(outbox, now);
      }
    } finally {
      lock.unlock();
    }
  }

  private boolean hasRoom(Outbox outbox, Entry entry) {
    return heapBytes == 0
        || (heapBytes + entry.bytes().length <= settings.maxBufferedBytes() && !outbox.isFull());
  }

  /** Returns when everything written so far is stored, or on disk as a dead letter. */
  void drain() {
    lock.lock();
    try {
      check();
      await(() -> heapBytes == 0, outboxes.values());
    } finally {
      lock.unlock();
    }
    try {
      report.flush();
    } catch (ConnectorException e) {
      throw fail(e);
    }
  }

  /** Waits, and meanwhile has the outboxes that are waited for send whatever they hold. */
  private void await(BooleanSupplier done, Collection<Outbox> awaited) {
    List<Outbox> hurried = new ArrayList<>(awaited);
    hurried.forEach(outbox -> outbox.waiters++);
    try {
      hurried.forEach(outbox -> dispatch(outbox, clock.getAsLong()));
      while (!done.getAsBoolean()) {
        progress.awaitNanos(TICK);
        check();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw fail(ConnectorException.failedCall("Interrupted before all rows were stored", e));
    } finally {
      hurried.forEach(outbox -> outbox.waiters--);
    }
  }

  /** Records a failure unless there is an earlier one, and returns the one to throw. */
  ConnectorException fail(ConnectorException cause) {
    lock.lock();
    try {
      ConnectorException first = failure;
      if (first != null) {
        return first.again();
      }
      failure = cause;
      progress.signalAll();
      return cause;
    } finally {
      lock.unlock();
    }
  }

  void check() {
    ConnectorException first = failure;
    if (first != null) {
      throw first.again();
    }
  }

  private void dispatch(Outbox outbox, long now) {
    for (Batch batch = take(outbox, now); batch != null; batch = take(outbox, now)) {
      Batch first = batch;
      threads.execute(() -> send(outbox, first));
    }
    if (inFlight < settings.maxInFlightRequests() && outbox.wakeAt() < alarmAt) {
      alarmAt = outbox.wakeAt();
      alarm.signal();
    }
  }

  private @Nullable Batch take(Outbox outbox, long now) {
    if (failure != null || users == 0 || inFlight >= settings.maxInFlightRequests()) {
      return null;
    }
    Batch batch = outbox.take(now);
    if (batch != null) {
      inFlight++;
    }
    return batch;
  }

  /** A thread goes on with the next batch if one is ready, which saves waking another. */
  private void send(Outbox outbox, Batch first) {
    try {
      for (Batch batch = first; batch != null; batch = settle(outbox, batch)) {
        outbox.sender().send(batch);
        report.answered(batch);
      }
    } catch (Throwable e) {
      fail(ConnectorException.from("write to " + outbox.table(), e));
    }
  }

  private @Nullable Batch settle(Outbox outbox, Batch batch) {
    lock.lock();
    try {
      long now = clock.getAsLong();
      boolean othersMayWait = inFlight-- == settings.maxInFlightRequests() && outboxes.size() > 1;
      long before = outbox.heapBytes();
      outbox.settle(batch, now, report::rejected);
      heapBytes += outbox.heapBytes() - before;
      progress.signalAll();
      if (othersMayWait) {
        // To the back of the line, or a busy table would keep the freed place for ever.
        outboxes.remove(outbox.table());
        outboxes.put(outbox.table(), outbox);
        outboxes.values().forEach(each -> dispatch(each, now));
        return null;
      }
      Batch next = take(outbox, now);
      dispatch(outbox, now);
      return next;
    } catch (RuntimeException e) {
      // Before the lock is released, so that no one sees a half-settled batch.
      throw fail(ConnectorException.from("write to " + outbox.table(), e));
    } finally {
      lock.unlock();
    }
  }

  /** Sends what has become due, and notices requests that never come back. */
  private void keepTime() {
    try {
      long checkedAt = 0;
      while (failure == null) {
        long now = clock.getAsLong();
        report.tick(now, this::obstacle);
        if (now - checkedAt >= TASK_CHECK) {
          checkedAt = now;
          checkTask();
        }
        dispatchAndSleep();
      }
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    } catch (Throwable e) {
      fail(ConnectorException.from("write", e));
    }
  }

  /** The engine's thread that runs this sink's task. */
  void watch(Thread thread) {
    task = thread;
  }

  /**
   * Zeta restarts a job while the old attempt's sinks are still closing. Whatever they went on
   * sending could land on top of the new attempt's newer values.
   */
  private void checkTask() {
    Thread thread = task;
    if (thread != null && Engine.hasGivenUp(thread.getStackTrace())) {
      throw ConnectorException.failedCall("The engine gave this task up", null);
    }
  }

  @SuppressWarnings("WaitNotInLoop") // The loop is the caller's.
  private void dispatchAndSleep() throws InterruptedException {
    lock.lock();
    try {
      long now = clock.getAsLong();
      alarmAt = now + TICK;
      for (Outbox outbox : outboxes.values()) {
        outbox.checkDeadlines(now);
        dispatch(outbox, now);
      }
      alarm.awaitNanos(alarmAt - now);
    } finally {
      lock.unlock();
    }
  }

  private String obstacle() {
    lock.lock();
    try {
      return outboxes.values().stream()
          .map(outbox -> outbox.obstacle(clock.getAsLong()))
          .filter(obstacle -> !obstacle.isEmpty())
          .findFirst()
          .orElse(
              heapBytes > settings.maxBufferedBytes() / 2
                  ? "waiting for the service"
                  : "waiting for upstream");
    } finally {
      lock.unlock();
    }
  }
}
