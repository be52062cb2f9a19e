package io.cloudconnectors.core.sink.buffer;

import io.cloudconnectors.core.concurrent.Ticker;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.RetryDeadline;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.flow.FlowController;
import io.cloudconnectors.core.sink.BatchLimits;
import io.cloudconnectors.core.sink.SinkSettings;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import lombok.Getter;
import lombok.Value;
import org.jspecify.annotations.Nullable;

/**
 * Everything on its way to one table: what may be sent when, and what each reply means. It does no
 * I/O, takes no lock and reads no clock, because {@link WritePipeline} does those.
 */
public final class TableBuffer {
  @Getter private final Target target;

  private final long flushInterval;
  private final long maxBytes;

  /** An entry that may yet become a dead letter must not take a good one with it. */
  private final boolean maySupersede;

  private final FlowController flow;
  private final Map<KeyQueue, KeyQueue> keys = new HashMap<>();
  private final Map<@Nullable Object, DestinationQueue> destinations = new LinkedHashMap<>();
  private final Queue<KeyQueue> backingOff =
      new PriorityQueue<>(Comparator.comparingLong(KeyQueue::dueAt));
  private final Map<Request, Attempt> inFlight = new HashMap<>();

  /** All entries that are queued, in flight or backing off. */
  private final BatchSize held = new BatchSize();

  private final UnansweredKeys unanswered;

  /**
   * Those of the held entries that were postponed, or wait until an unanswered request of their key
   * has expired.
   */
  private final BatchSize parked = new BatchSize();

  /** The largest batch that the service and the job's rates allow. */
  private BatchLimits widestLimits;

  /** The largest batch that is cut now, which is smaller while the table is throttled. */
  private BatchLimits limits;

  private int flushesInProgress;

  /** Whether it has been full since it was last empty. A trickle does not show a capacity. */
  private boolean backedUp;

  private String lastProblem = "";

  /** What is kept of a request while it is in flight. */
  @Value
  private static class Attempt {
    /** The earliest of its entries' deadlines. */
    RetryDeadline deadline;

    double estimatedUnits;
  }

  TableBuffer(Target target, SinkSettings settings) {
    this.target = target;
    this.flushInterval = TimeUnit.MILLISECONDS.toNanos(settings.flushIntervalMillis());
    this.maySupersede = !settings.badRows().records();
    this.maxBytes = settings.maxBufferedBytes();
    this.unanswered =
        new UnansweredKeys(TimeUnit.MILLISECONDS.toNanos(target.retries().lateMillis()));
    this.flow = new FlowController(settings.maxInFlightRequests());
    this.widestLimits = target.limits().narrow(target.sender().limits());
    this.limits = widestLimits;
  }

  long heapBytes() {
    return held.heapBytes();
  }

  /** When no request that has gone unanswered so far can be applied any more. */
  long settledAt() {
    return unanswered.settledAt();
  }

  /** Holding more than keeps all allowed requests busy would only make checkpoints wait. */
  boolean isFull() {
    long batches = flow.inFlightLimit() + Math.max(1, destinations.size()) + 1L;
    BatchSize backlog = parked.entries() == 0 ? held : held.without(parked);
    return unanswered.heapBytes() > maxBytes
        || (backlog.fills(batches, limits)
            && (backlog.fills(batches, widestLimits) || moving().fills(batches, limits)));
  }

  /** This leaves out the entries that back off, of which one large one could fill narrow limits. */
  private BatchSize moving() {
    BatchSize moving = new BatchSize();
    destinations.values().forEach(queue -> moving.add(queue.size()));
    inFlight.keySet().forEach(request -> moving.add(request.size()));
    return moving;
  }

  /** Until {@link #endFlush}, batches leave before they are full or due. */
  void beginFlush() {
    flushesInProgress++;
  }

  void endFlush() {
    flushesInProgress--;
  }

  /** Returns whether this may have changed what {@link #take} or {@link #wakeAt} gives. */
  boolean add(PendingEntry entry, long now) {
    KeyQueue fresh = new KeyQueue(entry.entry().key());
    KeyQueue known = fresh.key() == null ? null : keys.putIfAbsent(fresh, fresh);
    KeyQueue key = known == null ? fresh : known;
    if (key.first() == null) {
      key.sendBy(now + flushInterval);
    }
    while (key.first() != null && supersedes(entry) && !mustRepeat(key)) {
      held.remove(key.removeFirst());
    }
    key.addLast(entry);
    held.add(entry);
    if (known == null) {
      enqueue(key);
    }
    BatchSize waiting = key.waitingAtDestination();
    return waiting != null
        && (waiting.entries() == 1 || (flow.hasRoom() && waiting.fills(1, limits)));
  }

  private boolean supersedes(PendingEntry pending) {
    return maySupersede && pending.entry().supersedes();
  }

  /** An entry that is in doubt is sent until it is stored, so that its deadline still holds. */
  private static boolean mustRepeat(KeyQueue key) {
    UnansweredKeys.Doubt doubt = key.doubt();
    return doubt != null && doubt.hasRepeats();
  }

  private void enqueue(KeyQueue key) {
    UnansweredKeys.Doubt doubt = unanswered.of(key.key());
    key.doubt(doubt);
    if (doubt != null && key.sendable() == null) {
      park(key, doubt.endsAt());
      return;
    }
    Object destination = target.sender().destination(Objects.requireNonNull(key.first()).entry());
    destinations.computeIfAbsent(destination, DestinationQueue::new).add(key);
  }

  private void park(KeyQueue key, long until) {
    key.resetAttempts();
    key.sendBy(until);
    key.joinDestination(parked);
    backingOff.add(key);
  }

  private void takeBack(KeyQueue key, Request request, int from, int end) {
    for (int i = end - 1; i >= from; i--) {
      key.addFirst(request.entries().get(i));
      held.add(request.entries().get(i));
    }
  }

  private long nextSendAt() {
    return Math.max(flow.nextSendAt(), target.limits().readyAt());
  }

  /** What holds the table's rows up, for the progress line; empty if nothing does. */
  String obstacle(long now) {
    if (parked.entries() > 0 && now < unanswered.settledAt()) {
      return "waiting to "
          + target.action()
          + " until an unanswered request cannot be applied late (late_write_ms)";
    }
    if (!backingOff.isEmpty()) {
      return "waiting to " + target.action() + " again: " + lastProblem;
    }
    if (!isFull()) {
      return "";
    }
    return (target.limits().readyAt() > now ? "held to the job's rate limit to " : "waiting to ")
        + target.action();
  }

  /** The next request to send, if one may go now. */
  @Nullable Request take(long now) {
    unanswered.expire(now);
    while (!backingOff.isEmpty() && backingOff.element().dueAt() <= now) {
      KeyQueue key = backingOff.remove();
      if (key.waitingAtDestination() != null) {
        key.leaveDestination();
      }
      enqueue(key);
    }
    DestinationQueue queue = flow.hasRoom() && now >= nextSendAt() ? readyQueue(now) : null;
    if (queue == null) {
      return null;
    }
    Request request = queue.cut(limits, now);
    // The destinations take turns, so this one goes last.
    destinations.remove(queue.destination());
    if (!queue.isEmpty()) {
      destinations.put(queue.destination(), queue);
    }
    flow.sent(request.size().bytes(), now);
    inFlight.put(request, new Attempt(earliestDeadline(request), target.limits().sent(request)));
    return request;
  }

  private @Nullable DestinationQueue readyQueue(long now) {
    DestinationQueue fullest = null;
    for (DestinationQueue queue : destinations.values()) {
      if (queue.dueAt() <= now || queue.size().fills(1, limits)) {
        return queue;
      }
      if (fullest == null || queue.size().bytes() > fullest.size().bytes()) {
        fullest = queue;
      }
    }
    return flushesInProgress > 0 ? fullest : null;
  }

  private RetryDeadline earliestDeadline(Request request) {
    RetryDeadline earliest = target.deadlineOf(request.entries().get(0), request.sentAt());
    for (KeyQueue key : request.keys()) {
      RetryDeadline deadline = key.deadline();
      if (deadline != null) {
        deadline.retrying(request.sentAt());
        earliest = deadline.expiresAt() <= earliest.expiresAt() ? deadline : earliest;
      }
    }
    return earliest;
  }

  /** When the passing of time alone may next give {@link #take} a request. */
  long wakeAt() {
    long wakeAt = backingOff.isEmpty() ? Ticker.NEVER : backingOff.element().dueAt();
    if (unanswered.heapBytes() > maxBytes) {
      wakeAt = Math.min(wakeAt, unanswered.nextExpiry());
    }
    if (flow.hasRoom()) {
      for (DestinationQueue queue : destinations.values()) {
        boolean ready = flushesInProgress > 0 || queue.size().fills(1, limits);
        wakeAt = Math.min(wakeAt, Math.max(ready ? Ticker.AT_ONCE : queue.dueAt(), nextSendAt()));
      }
    }
    return wakeAt;
  }

  /** Fails if a request has been out for longer than its entries may take. */
  void checkDeadlines(long now) {
    inFlight.values().forEach(attempt -> attempt.deadline().check(now));
  }

  /**
   * Acts on a reply. It fails if an entry has run out of retries or time.
   *
   * @param rejected takes the entries that the service will never store
   */
  void settle(Request request, long now, Consumer<Rejection> rejected) {
    backedUp |= isFull();
    adapt(request, Objects.requireNonNull(inFlight.remove(request)), now);
    held.remove(request.size());
    // Entries that failed together come back together, and so share a request again.
    Map<Integer, Long> pauses = new HashMap<>();
    int start = 0;
    int failed = request.batch().nextUnstored(0);
    for (KeyQueue key : request.keys()) {
      int end = request.batch().endOfRun(start);
      failed = failed < start ? request.batch().nextUnstored(start) : failed;
      if (failed > start) {
        key.resetAttempts();
      }
      if (failed >= end) {
        release(key);
      } else if (request.batch().postponed().containsKey(failed)) {
        lastProblem = "rows differ, and are given time (recheck_after_ms)";
        takeBack(key, request, failed, end);
        park(key, request.batch().postponed().getOrDefault(failed, now));
      } else if (request.failure(failed).kind() != ServiceFailure.Kind.BAD_ROW) {
        backOff(key, request, failed, end, now, pause(key, request, failed, pauses, now));
      } else if (request.suspects() > 1) {
        key.bisect(request.suspects());
        backOff(key, request, failed, end, now, 0);
      } else {
        key.resetAttempts();
        release(key);
        rejected.accept(rejection(request, failed));
      }
      start = end;
    }
    backedUp &= held.entries() > 0;
    if (!backedUp) {
      flow.starved();
    }
  }

  /** Lets the reply change the pace and the size of later requests. */
  private void adapt(Request request, Attempt attempt, long now) {
    if (request.wasServed()) {
      target.activity().served(now);
    }
    flow.answered(
        request.reply(), request.size().bytes(), request.stored().bytes(), request.sentAt(), now);
    target.limits().answered(request, attempt.estimatedUnits(), now);
    widestLimits = target.limits().narrow(target.sender().limits());
    limits =
        widestLimits.toBuilder()
            .bytes(Math.min(widestLimits.bytes(), flow.maxRequestBytes()))
            .build();
  }

  private void release(KeyQueue key) {
    if (key.first() != null) {
      enqueue(key);
    } else if (key.key() != null) {
      keys.remove(key);
    }
  }

  private Rejection rejection(Request request, int index) {
    PendingEntry entry = request.entries().get(index);
    String reason = "the service rejected the row: " + request.failure(index).getMessage();
    return new Rejection(
        entry, ConnectorException.badRow(target.cannotWrite(entry) + reason), target.tally());
  }

  /** Books a failed attempt, and returns how long the key is to wait. */
  private long pause(
      KeyQueue key, Request request, int index, Map<Integer, Long> pauses, long now) {
    RetryDeadline known = key.deadline();
    RetryDeadline deadline =
        known == null ? target.deadlineOf(request.entries().get(index), request.sentAt()) : known;
    key.retryUnder(deadline);
    long pause = deadline.failed(request.failure(index), !request.wasServed(), now);
    return request.failure(index).retryDelay() != null
        ? pause
        : pauses.computeIfAbsent(deadline.attempts(), attempts -> pause);
  }

  /**
   * Whatever followed a failed entry in its run is sent again too, even if it was stored, so that
   * the key's last change is also the last that the service sees.
   */
  private void backOff(KeyQueue key, Request request, int failed, int end, long now, long pause) {
    lastProblem = request.failure(failed).getMessage();
    Object id = key.key();
    int endOfDoubt = request.endOfUnanswered(failed, end);
    PendingEntry newer = key.first();
    if (newer == null || !supersedes(newer) || endOfDoubt > failed || key.doubt() != null) {
      takeBack(key, request, failed, end);
    }
    if (id != null && endOfDoubt > failed) {
      unanswered.add(id, request.entries().subList(failed, endOfDoubt), now);
      key.doubt(unanswered.of(id));
    }
    key.sendBy(now + pause);
    backingOff.add(key);
  }
}
