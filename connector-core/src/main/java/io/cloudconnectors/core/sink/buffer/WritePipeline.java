package io.cloudconnectors.core.sink.buffer;

import io.cloudconnectors.core.concurrent.DaemonThreads;
import io.cloudconnectors.core.concurrent.Ticker;
import io.cloudconnectors.core.engine.ZetaTasks;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.sink.SinkSettings;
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
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/**
 * The threads and the memory budget of one sink task, shared by all the tables that it writes.
 *
 * <p>One lock guards every {@link TableBuffer}, and no request is made under it. The first failure
 * is final: it wakes every waiter and is thrown from every later call.
 */
public final class WritePipeline {
  /** The longest that any thread sleeps, and so how late a missed deadline may be noticed. */
  private static final long TICK = TimeUnit.MILLISECONDS.toNanos(100);

  /** This is well within the three seconds after which Zeta starts a failed job again. */
  private static final long TASK_CHECK = TimeUnit.SECONDS.toNanos(1);

  private final SinkSettings settings;
  @Getter private final WriteReport report;
  private final ExecutorService threads =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          10,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          new DaemonThreads("write"));
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition progress = lock.newCondition();
  private final Condition alarm = lock.newCondition();

  private final Map<String, TableBuffer> buffers = new LinkedHashMap<>();
  private final List<Runnable> releases = new ArrayList<>();
  private int users;
  private long heapBytes;
  private int inFlight;
  private boolean timerStarted;
  private long alarmAt = Ticker.AT_ONCE;
  private volatile @Nullable ConnectorException failure;
  private volatile @Nullable Thread task;

  public WritePipeline(SinkSettings settings, WriteReport report) {
    this.report = report;
    this.settings = settings;
  }

  /** Adds a user, which must {@link #leave}, and returns the buffer of its target. */
  public TableBuffer join(Target target) {
    lock.lock();
    try {
      users++;
      return bufferOf(target);
    } finally {
      lock.unlock();
    }
  }

  /** Writers of one table share its buffer, and with it the order of each key. */
  public TableBuffer bufferOf(Target target) {
    lock.lock();
    try {
      return buffers.computeIfAbsent(target.action(), action -> new TableBuffer(target, settings));
    } finally {
      lock.unlock();
    }
  }

  /**
   * The last writer to leave ends the threads. Only then are the writers' clients released, since a
   * buffer may send with the client of a writer that has left.
   */
  public void leave(Runnable release) {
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
    releases.add(report::close);
    RuntimeException first = null;
    for (Runnable each : releases) {
      try {
        each.run();
      } catch (RuntimeException e) {
        first = first == null ? e : first;
      }
    }
    if (first != null) {
      throw first;
    }
  }

  /**
   * Blocks while the table's backlog or the memory budget is full.
   *
   * @param rest what belongs with the entry, which is queued in the same step so that no request
   *     leaves between them
   */
  public void write(TableBuffer buffer, PendingEntry entry, List<PendingEntry> rest) {
    lock.lock();
    try {
      check();
      if (!hasRoom(buffer, entry)) {
        await(
            () -> {
              report.blocked();
              return hasRoom(buffer, entry);
            },
            buffer.isFull() ? Collections.singleton(buffer) : buffers.values());
      }
      if (!timerStarted) {
        timerStarted = true;
        threads.execute(this::runTimer);
      }
      long now = Ticker.now();
      long before = buffer.heapBytes();
      boolean changed = buffer.add(entry, now);
      for (int i = 0; i < rest.size(); i++) {
        changed |= buffer.add(rest.get(i), now);
      }
      heapBytes += buffer.heapBytes() - before;
      if (changed) {
        dispatch(buffer, now);
      }
    } finally {
      lock.unlock();
    }
  }

  private boolean hasRoom(TableBuffer buffer, PendingEntry entry) {
    return heapBytes == 0
        || (heapBytes + entry.length() <= settings.maxBufferedBytes() && !buffer.isFull());
  }

  /** Returns when everything written so far is stored, or on disk as a dead letter. */
  public void drain() {
    lock.lock();
    try {
      check();
      await(() -> heapBytes == 0, buffers.values());
    } finally {
      lock.unlock();
    }
    try {
      report.flush();
    } catch (ConnectorException e) {
      throw fail(e);
    }
  }

  /** When no request to the table that has gone unanswered so far can be applied any more. */
  public long settledAt(TableBuffer buffer) {
    lock.lock();
    try {
      return buffer.settledAt();
    } finally {
      lock.unlock();
    }
  }

  /**
   * Returns when no request to the table that has gone unanswered so far can be applied any more.
   */
  public void waitOutUnanswered(TableBuffer buffer) {
    lock.lock();
    try {
      long settledAt = buffer.settledAt();
      await(() -> Ticker.now() >= settledAt, Collections.emptyList());
    } finally {
      lock.unlock();
    }
  }

  /** Waits, and meanwhile has the buffers that are waited for send whatever they hold. */
  private void await(BooleanSupplier done, Collection<TableBuffer> awaited) {
    List<TableBuffer> flushed = new ArrayList<>(awaited);
    flushed.forEach(TableBuffer::beginFlush);
    try {
      flushed.forEach(buffer -> dispatch(buffer, Ticker.now()));
      while (!done.getAsBoolean()) {
        progress.awaitNanos(TICK);
        check();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw fail(ConnectorException.failedCall("Interrupted before all rows were stored", e));
    } finally {
      flushed.forEach(TableBuffer::endFlush);
    }
  }

  /** Records a failure unless there is an earlier one, and returns the one to throw. */
  public ConnectorException fail(ConnectorException cause) {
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

  public void check() {
    ConnectorException first = failure;
    if (first != null) {
      throw first.again();
    }
  }

  private void dispatch(TableBuffer buffer, long now) {
    for (Request request = take(buffer, now); request != null; request = take(buffer, now)) {
      Request first = request;
      threads.execute(() -> send(buffer, first));
    }
    if (inFlight < settings.maxInFlightRequests() && buffer.wakeAt() < alarmAt) {
      alarmAt = buffer.wakeAt();
      alarm.signal();
    }
  }

  private @Nullable Request take(TableBuffer buffer, long now) {
    if (failure != null || users == 0 || inFlight >= settings.maxInFlightRequests()) {
      return null;
    }
    Request request = buffer.take(now);
    if (request != null) {
      inFlight++;
    }
    return request;
  }

  /** A thread goes on with the next request if one is ready, which saves waking another. */
  private void send(TableBuffer buffer, Request first) {
    try {
      for (Request request = first; request != null; request = settle(buffer, request)) {
        request.send(buffer.target().sender());
        report.answered(request, buffer.target().tally());
      }
    } catch (Throwable e) {
      fail(ConnectorException.from(buffer.target().action(), e));
    }
  }

  private @Nullable Request settle(TableBuffer buffer, Request request) {
    lock.lock();
    try {
      long now = Ticker.now();
      boolean othersMayWait = inFlight-- == settings.maxInFlightRequests() && buffers.size() > 1;
      long before = buffer.heapBytes();
      buffer.settle(request, now, report::rejected);
      heapBytes += buffer.heapBytes() - before;
      progress.signalAll();
      if (othersMayWait) {
        // This table goes last, or a busy one would keep the freed place for ever.
        buffers.remove(buffer.target().action());
        buffers.put(buffer.target().action(), buffer);
        buffers.values().forEach(each -> dispatch(each, now));
        return null;
      }
      Request next = take(buffer, now);
      dispatch(buffer, now);
      return next;
    } catch (RuntimeException e) {
      // The failure is recorded under the lock, so that no one sees a half-settled request.
      throw fail(ConnectorException.from(buffer.target().action(), e));
    } finally {
      lock.unlock();
    }
  }

  /** Sends what has become due, and notices requests that never come back. */
  private void runTimer() {
    try {
      long checkedAt = 0;
      while (failure == null) {
        long now = Ticker.now();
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

  /** Tells the pipeline which of the engine's threads runs this sink's task. */
  public void watch(Thread thread) {
    task = thread;
  }

  /**
   * Zeta restarts a job while the old attempt's sinks are still closing. Whatever they went on
   * sending could land on top of the new attempt's newer values.
   */
  private void checkTask() {
    if (isGivenUp()) {
      throw ConnectorException.failedCall("The engine gave this task up", null);
    }
  }

  /** Whether the task is being closed because it has failed or been cancelled. */
  public boolean isGivenUp() {
    Thread thread = task;
    return thread != null && ZetaTasks.hasGivenUp(thread.getStackTrace());
  }

  @SuppressWarnings("WaitNotInLoop") // The loop is the caller's.
  private void dispatchAndSleep() throws InterruptedException {
    lock.lock();
    try {
      long now = Ticker.now();
      alarmAt = now + TICK;
      for (TableBuffer buffer : buffers.values()) {
        buffer.checkDeadlines(now);
        dispatch(buffer, now);
      }
      alarm.awaitNanos(alarmAt - now);
    } finally {
      lock.unlock();
    }
  }

  private String obstacle() {
    lock.lock();
    try {
      return buffers.values().stream()
          .map(buffer -> buffer.obstacle(Ticker.now()))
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
