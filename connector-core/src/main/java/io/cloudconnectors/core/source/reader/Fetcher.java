package io.cloudconnectors.core.source.reader;

import io.cloudconnectors.core.concurrent.Shared;
import io.cloudconnectors.core.concurrent.Ticker;
import io.cloudconnectors.core.failure.Backoff;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.RetryDeadline;
import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.failure.TableActivity;
import io.cloudconnectors.core.report.Meters;
import io.cloudconnectors.core.report.Tally;
import io.cloudconnectors.core.source.Cursor;
import io.cloudconnectors.core.source.Export;
import io.cloudconnectors.core.source.RowBatch;
import io.cloudconnectors.core.source.SourceTable;
import io.cloudconnectors.core.source.Split;
import io.cloudconnectors.core.value.Updates;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/** Fetches several splits at once, ahead of the reader. */
final class Fetcher implements AutoCloseable {
  /** An idle shard is asked again soon at first, and then a few times a second. */
  private static final Backoff IDLE_PAUSE = new Backoff(50, 400);

  /** The readers of one source in this JVM share each table's activity, which is held by its id. */
  private static final Shared<UUID, Map<String, TableActivity>> ACTIVITIES =
      new Shared<>(source -> new ConcurrentHashMap<>(), tables -> {});

  private final RetryPolicy retries;
  private final Meters meters;
  private final Function<String, Tally> tallies;
  private final Sessions sessions;
  private final Map<String, Export> exports;
  private final Shared<UUID, Map<String, TableActivity>>.Lease activities;
  private final Turns turns;
  private final FetchedQueue queue = new FetchedQueue();

  /** The deadlines of the fetches that are waiting for the service now. */
  private final Set<RetryDeadline> underWay = ConcurrentHashMap.newKeySet();

  /** The fetches whose calls are open and silent. Whoever removes one runs it. */
  private final Set<SplitFetch> awaiting = ConcurrentHashMap.newKeySet();

  private volatile int batchRows = RowBatch.MAX_ROWS;

  /** The tallies are found by their tables' ids. */
  Fetcher(ReadPlan plan, Meters meters, Function<String, Tally> tallies) {
    this.tallies = tallies;
    this.retries = plan.retries();
    this.meters = meters;
    this.exports = plan.exports();
    this.sessions = new Sessions(plan.tables());
    this.activities = ACTIVITIES.lease(plan.id());
    this.turns =
        new Turns(
            plan.tables().values().stream().mapToInt(SourceTable::concurrency).max().orElse(1));
  }

  void cutBatchesAt(int rows) {
    batchRows = rows;
  }

  void start(Split split) {
    turns.request(new SplitFetch(split));
  }

  /**
   * The next batch of any split, or null if none comes in time. It throws what a fetch has thrown.
   */
  FetchedQueue.@Nullable Fetched poll(long nanos) throws InterruptedException {
    FetchedQueue.Fetched fetched = queue.poll(nanos);
    if (fetched == null) {
      underWay.forEach(deadline -> deadline.check(Ticker.now()));
      awaiting.stream()
          .filter(fetch -> fetch.silence.isTooLong(Ticker.now()))
          .forEach(SplitFetch::resume);
    }
    return fetched;
  }

  @Override
  public void close() {
    turns.close();
    sessions.close();
    activities.close();
  }

  /** The fetching of one split. It runs while it has a turn, and on one thread at a time. */
  private final class SplitFetch implements Runnable {
    private final String id;
    private final TableActivity activity;
    private final Silence silence = new Silence(retries);

    /** It stands at the position of the last batch that was fetched. */
    private Split split;

    private @Nullable Cursor cursor;

    /** The attempts at the next batch. It is null until the first of them. */
    private @Nullable RetryDeadline deadline;

    private @Nullable Consumer<SeaTunnelRow> converter;
    private int idleTurns;

    /**
     * A batch that ends between the halves of an update. It waits here for the second, so that no
     * checkpoint falls between them.
     */
    private @Nullable RowBatch unfinished;

    private long lastRowAt;

    SplitFetch(Split split) {
      this.id = split.splitId();
      this.activity = activities.get().computeIfAbsent(split.table(), table -> new TableActivity());
      this.split = split;
    }

    @Override
    public void run() {
      String action = "read " + split.table();
      try {
        action = "read " + sessions.table(split.table()).name();
        RowBatch batch;
        do {
          batch = attempt(action);
          if (batch != null
              && batch.next() == RowBatch.Next.MORE
              && turns.areTooManyFor(batch.heapBytes())) {
            // An open cursor holds more such rows, so a new one goes on when the split's turn comes
            // again.
            closeCursor();
            turns.giveUp(this);
            return;
          }
        } while (batch != null && batch.next() == RowBatch.Next.MORE);
        if (batch != null) {
          schedule(batch);
        }
      } catch (Throwable e) {
        queue.fail(ConnectorException.from(action, e));
        closeCursor();
      }
    }

    /** Returns null after a failure that may pass, when the next attempt has been arranged. */
    private @Nullable RowBatch attempt(String action) throws InterruptedException {
      long start = Ticker.now();
      boolean overdue = silence.isTooLong(start);
      long waited = silence.end(start);
      if (overdue) {
        silence.callEnded(waited, action);
        meters.add(Meters.Meter.RETRIES, 1);
        closeCursor();
        deadline = null;
      }
      RetryDeadline attempts =
          deadline == null ? RetryDeadline.of(action, retries, activity, start) : deadline;
      deadline = attempts;
      // A cursor that has awaited its service finds the answer at hand, however long that took.
      if (waited == 0) {
        attempts.retrying(start);
        underWay.add(attempts);
      }
      RowBatch batch;
      try {
        if (cursor == null) {
          cursor = sessions.of(split.table()).cursor(split);
        }
        batch = cursor.fetch(new RowBatch(batchRows));
      } catch (IOException e) {
        if (!overdue && silence.callEnded(waited, action)) {
          deadline = RetryDeadline.of(action, retries, activity, start);
        }
        retry(ServiceFailure.from(e), Objects.requireNonNull(deadline), start);
        return null;
      } finally {
        underWay.remove(attempts);
      }
      if (batch.next() != RowBatch.Next.AWAITING) {
        if (batch.requests() > 0 || batch.position() != null) {
          activity.served(Ticker.now());
          turns.succeeded();
          silence.movedOn();
          deadline = null;
        } else if (attempts.attempts() == 0) {
          // The cursor made no call, so there is nothing to time yet.
          deadline = null;
        }
      }
      accept(batch);
      return batch;
    }

    /**
     * A split keeps its turn through the pause, so that no other takes its place at a table that is
     * failing. If it was throttled it then queues again, and the lowered limit takes effect.
     */
    private void retry(ServiceFailure failure, RetryDeadline attempts, long start) {
      boolean throttled = failure.kind() == ServiceFailure.Kind.THROTTLED;
      meters.add(Meters.Meter.REQUESTS, 1);
      meters.add(throttled ? Meters.Meter.THROTTLES : Meters.Meter.RETRIES, 1);
      tallies.apply(split.table()).add(Tally.Count.THROTTLES, throttled ? 1 : 0);
      long pause = attempts.failed(failure, true, Ticker.now());
      if (cursor != null && !cursor.outlivesFailures()) {
        closeCursor();
      }
      if (throttled) {
        turns.throttled(start);
      }
      turns.after(pause, throttled ? () -> yieldTurn(0) : this);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The cursor throws its call's failure itself.
    private void schedule(RowBatch last) {
      switch (last.next()) {
        case END:
          closeCursor();
          turns.release();
          break;
        case AWAITING:
          silence.begin(Ticker.now());
          awaiting.add(this);
          Objects.requireNonNull(last.arrival()).whenComplete((response, e) -> resume());
          break;
        case LISTENING:
          turns.release();
          turns.requestWhen(Objects.requireNonNull(last.arrival()), this);
          break;
        case IDLE:
          yieldTurn(IDLE_PAUSE.nanosAfter(++idleTurns));
          break;
        default:
          yieldTurn(last.pauseNanos());
      }
    }

    private void resume() {
      if (awaiting.remove(this)) {
        turns.after(0, this);
      }
    }

    private void yieldTurn(long nanos) {
      turns.release();
      if (nanos == 0) {
        turns.request(this);
      } else {
        turns.after(nanos, () -> turns.request(this));
      }
    }

    private void accept(RowBatch batch) throws InterruptedException {
      meters.add(Meters.Meter.REQUESTS, batch.requests());
      meters.add(Meters.Meter.BYTES, (double) batch.wireBytes());
      meters.add(Meters.Meter.CONSUMED_CAPACITY, batch.consumedUnits());
      tallies.apply(split.table()).addUnits(batch.consumedUnits());
      if (converter == null) {
        Export export = exports.get(split.table());
        converter =
            export == null ? row -> {} : export.converter(sessions.table(split.table()).produced());
      }
      for (SeaTunnelRow row : batch.rows()) {
        converter.accept(row);
        row.setTableId(split.table());
      }
      if (!batch.rows().isEmpty()) {
        idleTurns = 0;
        lastRowAt = Ticker.now();
      }
      if (batch.position() != null) {
        split = split.withPosition(batch.position());
      }
      if (unfinished != null) {
        batch.prepend(unfinished);
      }
      boolean more =
          batch.next() == RowBatch.Next.IDLE
              ? Ticker.now() - lastRowAt < Updates.LONGEST_GAP
              : batch.next() != RowBatch.Next.END;
      unfinished = more && batch.endsInsideAnUpdate() ? batch : null;
      if (unfinished != null) {
        return;
      }
      // The first idle turn is passed on too, because it says that the split no longer lags.
      if (batch.position() != null
          || batch.next() == RowBatch.Next.END
          || (batch.next() == RowBatch.Next.IDLE && idleTurns <= 1)) {
        queue.put(id, batch);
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
