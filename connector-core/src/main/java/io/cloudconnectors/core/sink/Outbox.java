package io.cloudconnectors.core.sink;

import io.cloudconnectors.core.ConnectorException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/**
 * Everything on its way to one table: what may be sent when, and what each reply means. It does no
 * I/O, takes no lock and reads no clock; {@link WritePipeline} does those.
 */
final class Outbox {
  @Getter private final String table;
  @Getter private final Sender sender;
  private final BatchLimits widestLimits;
  private final RetryPolicy retries;
  private final SinkSettings settings;
  private final long flushInterval;
  private final long timeout;
  private final Window window;
  private final Pacer pacer = new Pacer();
  private final Quota quota;

  private final Map<Chain, Chain> chains = new HashMap<>();
  private final Map<@Nullable Object, Lane> lanes = new LinkedHashMap<>();
  private final Queue<Chain> backingOff =
      new PriorityQueue<>(Comparator.comparingLong(chain -> chain.dueAt));
  private final Set<Batch> inFlight = new HashSet<>();

  /** Queued, in flight and backing off. */
  private final Load held = new Load();

  /** While someone waits for this table, batches go before they are full or due. */
  int waiters;

  /** Narrower than the widest while the table is throttled. */
  private BatchLimits limits;

  /** Whether it has been full since it was last empty. A trickle does not show a capacity. */
  private boolean backedUp;

  private long throttledAt = Long.MIN_VALUE;
  private long storedAt = Long.MIN_VALUE;
  private String lastProblem = "no reply came";

  Outbox(String table, Sender sender, SinkSettings settings, Quota quota) {
    this.table = table;
    this.sender = sender;
    this.quota = quota;
    this.widestLimits = quota.narrow(sender.limits());
    this.limits = widestLimits;
    this.retries = sender.retries();
    this.settings = settings;
    this.flushInterval = TimeUnit.MILLISECONDS.toNanos(settings.flushIntervalMillis());
    this.timeout = TimeUnit.MILLISECONDS.toNanos(settings.writeTimeoutMillis());
    this.window = new Window(settings.maxInFlightRequests());
  }

  long heapBytes() {
    return Entry.heapBytes(held);
  }

  /** Holding more than keeps the window busy would only make checkpoints wait. */
  boolean isFull() {
    long batches = window.size() + Math.max(1, lanes.size()) + 1L;
    return held.fills(batches, limits)
        && (held.fills(batches, widestLimits) || moving().fills(batches, limits));
  }

  /** Without the entries that back off, of which one large one could fill narrow limits. */
  private Load moving() {
    Load moving = new Load();
    lanes.values().forEach(lane -> moving.add(lane.load));
    inFlight.forEach(batch -> moving.add(batch.load));
    return moving;
  }

  /** Returns whether this may have changed what {@link #take} or {@link #wakeAt} gives. */
  boolean add(Entry entry, long now) {
    Object key = entry.key();
    Chain fresh = new Chain(key);
    Chain known = key == null ? null : chains.putIfAbsent(fresh, fresh);
    Chain chain = known == null ? fresh : known;
    if (chain.first == null) {
      chain.dueAt = now + flushInterval;
    }
    while (supersedes(entry) && chain.first != null) {
      Entry outdated = chain.removeFirst();
      held.remove(outdated);
      if (chain.lane != null) {
        chain.lane.load.remove(outdated);
      }
    }
    chain.append(entry);
    held.add(entry);
    if (known == null) {
      enqueue(chain);
    } else if (chain.lane != null) {
      chain.lane.load.add(entry);
    }
    Lane lane = chain.lane;
    return lane != null && (lane.load.entries == 1 || (hasRoom() && lane.load.fills(1, limits)));
  }

  /** An entry that may yet become a dead letter must not take a good one with it. */
  private boolean supersedes(Entry entry) {
    return entry.supersedes() && !settings.badRows().records();
  }

  private long nextSendAt() {
    return Math.max(pacer.nextSendAt(), quota.readyAt());
  }

  /** What holds the table's rows up, for the progress line; empty if nothing does. */
  String obstacle(long now) {
    if (!backingOff.isEmpty()) {
      return "waiting to retry on " + table + ": " + lastProblem;
    }
    if (!isFull()) {
      return "";
    }
    return quota.readyAt() > now
        ? "held to the job's rate limit on " + table
        : "waiting for " + table;
  }

  private void enqueue(Chain chain) {
    lanes.computeIfAbsent(sender.lane(Objects.requireNonNull(chain.first)), Lane::new).add(chain);
  }

  private boolean hasRoom() {
    return inFlight.size() < window.size();
  }

  /** The next batch to send, if one may go now. */
  @Nullable Batch take(long now) {
    while (!backingOff.isEmpty() && backingOff.element().dueAt <= now) {
      enqueue(backingOff.remove());
    }
    if (!hasRoom() || now < nextSendAt()) {
      return null;
    }
    Lane lane = readyLane(now);
    if (lane == null) {
      return null;
    }
    Batch batch = lane.cut(limits, now);
    // To the back of the line.
    lanes.remove(lane.id);
    if (!lane.isEmpty()) {
      lanes.put(lane.id, lane);
    }
    inFlight.add(batch);
    pacer.sent(batch.bytes(), now);
    quota.sent(batch);
    return batch;
  }

  private @Nullable Lane readyLane(long now) {
    Lane unripe = null;
    for (Lane lane : lanes.values()) {
      if (lane.dueAt <= now || lane.load.fills(1, limits)) {
        return lane;
      }
      if (unripe == null || lane.load.bytes > unripe.load.bytes) {
        unripe = lane;
      }
    }
    return waiters > 0 ? unripe : null;
  }

  /** When the passing of time alone may next give {@link #take} a batch. */
  long wakeAt() {
    long wakeAt = backingOff.isEmpty() ? Chain.NEVER : backingOff.element().dueAt;
    if (hasRoom()) {
      for (Lane lane : lanes.values()) {
        long ripeAt = waiters > 0 || lane.load.fills(1, limits) ? Long.MIN_VALUE : lane.dueAt;
        wakeAt = Math.min(wakeAt, Math.max(ripeAt, nextSendAt()));
      }
    }
    return wakeAt;
  }

  /** Fails if a request has been out for longer than its entries may take. */
  void checkDeadlines(long now) {
    for (Batch batch : inFlight) {
      if (timeLeft(batch.firstSentAt, now) <= 0) {
        throw timedOut(
            batch.entries().get(0),
            batch.sentAt == batch.firstSentAt ? "no reply came" : lastProblem);
      }
    }
  }

  /**
   * An entry that waits its turn at a throttled table is not late while the table stores others.
   */
  private long timeLeft(long firstSentAt, long now) {
    long since = Math.max(firstSentAt, Math.min(throttledAt, storedAt));
    return timeout - (now - Math.min(now, since));
  }

  /**
   * Acts on a reply. Fails if an entry has run out of retries or time.
   *
   * @param rejected takes the entries that the service will never store
   */
  void settle(Batch batch, long now, Consumer<Rejection> rejected) {
    int size = batch.entries().size();
    backedUp |= isFull();
    Batch.Verdict verdict = batch.verdict();
    throttledAt = verdict.throttled ? now : throttledAt;
    storedAt = verdict.stored.entries > 0 ? now : storedAt;
    if (verdict.throttled || verdict.faltered) {
      window.faltered(batch.sentAt, now);
    } else {
      window.keptUp(inFlight.size());
    }
    pacer.answered(batch.bytes(), verdict.stored.bytes, verdict.throttled, now);
    limits = pacer.narrow(widestLimits);
    quota.answered(batch, now);
    inFlight.remove(batch);
    held.remove(batch.load);

    // Entries that failed together come back together, and so share a request again.
    Map<Integer, Long> waits = new HashMap<>();
    for (int start = 0; start < size; start = batch.endOfRun(start)) {
      int end = batch.endOfRun(start);
      int failed = start;
      while (failed < end && batch.outcome(failed).kind() == Outcome.Kind.STORED) {
        failed++;
      }
      Chain chain = batch.chains.get(start);
      if (failed > start) {
        chain.startAfresh();
      }
      if (failed == end) {
        release(chain);
      } else if (suspects(batch, failed, end - start) == 1) {
        Entry entry = batch.entries().get(failed);
        chain.startAfresh();
        release(chain);
        rejected.accept(
            new Rejection(
                entry,
                ConnectorException.badRow(
                    cannotWrite(entry)
                        + "the service rejected the row: "
                        + batch.outcome(failed).reason())));
      } else {
        judge(batch, failed, end - start, verdict.stored.entries > 0, now);
        takeBack(chain, batch.entries().subList(failed, end));
        long wait =
            chain.attempts == 0
                ? 0
                : waits.computeIfAbsent(chain.attempts, retries.backoff()::nanosAfter);
        chain.dueAt = now + Math.min(wait, timeLeft(chain.firstSentAt, now));
        backingOff.add(chain);
      }
    }
    backedUp &= held.entries > 0;
    if (!backedUp) {
      pacer.rest();
    }
  }

  private void release(Chain chain) {
    if (chain.first != null) {
      enqueue(chain);
    } else if (chain.key != null) {
      chains.remove(chain);
    }
  }

  /**
   * Among how many entries the one is that the service rejected; 0 if it rejected none. A service
   * that takes a run as one change cannot say which part of it was at fault.
   */
  private static int suspects(Batch batch, int index, int runLength) {
    Outcome.Kind kind = batch.outcome(index).kind();
    if (kind == Outcome.Kind.SUSPECT) {
      return batch.entries().size();
    }
    return kind == Outcome.Kind.REJECTED ? runLength : 0;
  }

  /** Books a failed attempt on the entry's chain, or gives up. */
  private void judge(Batch batch, int index, int runLength, boolean partlyStored, long now) {
    Entry entry = batch.entries().get(index);
    Chain chain = batch.chains.get(index);
    Outcome outcome = batch.outcome(index);
    lastProblem = outcome.reason();
    int suspects = suspects(batch, index, runLength);
    if (suspects > 0) {
      chain.startAfresh();
      chain.largestBatch = suspects / 2;
      return;
    }
    chain.attempts++;
    if (outcome.kind() == Outcome.Kind.RETRY
        && !partlyStored
        && ++chain.retries > retries.maxRetries()) {
      throw ConnectorException.failedCall(
          cannotWrite(entry)
              + "gave up after "
              + retries.maxRetries()
              + " retries ("
              + retries.option()
              + "): "
              + outcome.reason(),
          null);
    }
    if (timeLeft(chain.firstSentAt, now) <= 0) {
      throw timedOut(entry, outcome.reason());
    }
  }

  /**
   * Whatever followed a failed entry in its run is sent again too, even if it was stored, so that
   * the key's last change is also the last that the service sees.
   */
  private void takeBack(Chain chain, List<Entry> unstored) {
    if (chain.first != null && supersedes(chain.first)) {
      return;
    }
    for (int i = unstored.size() - 1; i >= 0; i--) {
      chain.prepend(unstored.get(i));
      held.add(unstored.get(i));
    }
  }

  private ConnectorException timedOut(Entry entry, String problem) {
    return ConnectorException.failedCall(
        cannotWrite(entry)
            + "not stored within "
            + settings.writeTimeoutMillis()
            + " ms (write_timeout_ms): "
            + problem,
        null);
  }

  private String cannotWrite(Entry entry) {
    return "Cannot write to "
        + table
        + ": "
        + (entry.key() == null ? "" : "key " + entry.key() + ", ");
  }
}
