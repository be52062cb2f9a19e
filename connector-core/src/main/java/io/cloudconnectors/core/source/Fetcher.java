package io.cloudconnectors.core.source;

import io.cloudconnectors.core.Backoff;
import io.cloudconnectors.core.ConnectorException;
import io.cloudconnectors.core.Daemons;
import io.cloudconnectors.core.Patience;
import io.cloudconnectors.core.report.Meters;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import lombok.Value;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/** Fetches several splits at once, ahead of the reader, into a queue that is bounded in bytes. */
final class Fetcher implements AutoCloseable {
  private static final int QUEUE_BYTES = 8 << 20;

  /** An idle shard is asked again soon at first, and then a few times a second. */
  private static final Backoff IDLE_PAUSE = new Backoff(50, 400);

  private final Sessions sessions;
  private final long timeoutMillis;
  private final Meters meters;
  private final ScheduledExecutorService threads;
  private final Set<Patience> underWay = ConcurrentHashMap.newKeySet();

  /** Fair, so that a large run is not overtaken for ever. */
  private final Semaphore room = new Semaphore(QUEUE_BYTES, true);

  private final BlockingQueue<Fetched> queue = new LinkedBlockingQueue<>();
  private final AtomicReference<@Nullable ConnectorException> failure = new AtomicReference<>();

  /** A run, and the id of its split. */
  @Value
  static class Fetched {
    String splitId;
    Run run;
  }

  Fetcher(Map<String, SourceTable> tables, long timeoutMillis, Meters meters) {
    this.meters = meters;
    this.sessions = new Sessions(tables);
    this.timeoutMillis = timeoutMillis;
    int concurrency = tables.values().stream().mapToInt(SourceTable::concurrency).max().orElse(1);
    this.threads = new ScheduledThreadPoolExecutor(concurrency, new Daemons("read"));
  }

  void start(Split split) {
    threads.execute(new Fetch(split));
  }

  /** The next run of any split, or null if none comes in time. Throws what a fetch has thrown. */
  @Nullable Fetched poll(long nanos) throws InterruptedException {
    Fetched fetched = queue.poll(nanos, TimeUnit.NANOSECONDS);
    ConnectorException first = failure.get();
    if (first != null) {
      throw first;
    }
    if (fetched == null) {
      underWay.forEach(Patience::check);
    } else {
      room.release(permits(fetched.run()));
    }
    return fetched;
  }

  private static int permits(Run run) {
    return (int) Math.min(run.heapBytes(), QUEUE_BYTES);
  }

  @Override
  public void close() {
    threads.shutdownNow();
    sessions.close();
  }

  /** One split's turns on the threads. */
  private final class Fetch implements Runnable {
    private final String id;

    /** At the position of the last run that was fetched. */
    private Split split;

    private @Nullable Cursor cursor;
    private int idleTurns;

    /** A run whose page ended between the halves of an update. */
    private @Nullable Run unfinished;

    Fetch(Split split) {
      this.id = split.splitId();
      this.split = split;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // This method throws nothing.
    public void run() {
      String action = "read " + split.table();
      try {
        action = "read " + sessions.table(split.table()).name();
        Run.Next next = takeTurn(Patience.ofRead(action, timeoutMillis));
        if (next == Run.Next.END) {
          closeCursor();
        } else {
          long pause = next == Run.Next.IDLE ? IDLE_PAUSE.nanosAfter(++idleTurns) : 0;
          threads.schedule(this, pause, TimeUnit.NANOSECONDS);
        }
      } catch (Throwable e) {
        failure.compareAndSet(null, ConnectorException.from(action, e));
        closeCursor();
      }
    }

    private Run.Next takeTurn(Patience patience) throws InterruptedException {
      underWay.add(patience);
      try {
        Run run;
        do {
          run = patience.call(this::fetch);
          accept(run);
        } while (run.next() == Run.Next.MORE);
        return run.next();
      } finally {
        underWay.remove(patience);
      }
    }

    private Run fetch() throws IOException {
      if (cursor == null) {
        cursor = sessions.of(split.table()).cursor(split);
      }
      Cursor open = cursor;
      try {
        return open.fetch();
      } catch (IOException e) {
        meters.add(Meters.Meter.REQUESTS, 1);
        meters.add(e instanceof Throttled ? Meters.Meter.THROTTLES : Meters.Meter.RETRIES, 1);
        if (!open.outlivesFailures()) {
          closeCursor();
        }
        throw e;
      }
    }

    private void accept(Run run) throws InterruptedException {
      meters.add(Meters.Meter.REQUESTS, run.requests);
      meters.add(Meters.Meter.BYTES, (double) run.wireBytes);
      meters.add(Meters.Meter.CONSUMED_CAPACITY, run.consumedUnits);
      for (SeaTunnelRow row : run.rows()) {
        row.setTableId(split.table());
        idleTurns = 0;
      }
      if (run.position() != null) {
        split = split.withPosition(run.position());
      }
      if (unfinished != null) {
        run.prepend(unfinished);
      }
      boolean more = run.next() == Run.Next.MORE || run.next() == Run.Next.YIELD;
      unfinished = more && run.endsInsideAnUpdate() ? run : null;
      if (unfinished != null) {
        return;
      }
      // The first idle turn is passed on too: it says that the split no longer lags.
      if (run.position() != null
          || run.next() == Run.Next.END
          || (run.next() == Run.Next.IDLE && idleTurns <= 1)) {
        room.acquire(permits(run));
        queue.add(new Fetched(id, run));
      } else if (Thread.interrupted()) {
        throw new InterruptedException();
      }
    }

    private void closeCursor() {
      Cursor open = cursor;
      cursor = null;
      if (open != null) {
        open.close();
      }
    }
  }
}
