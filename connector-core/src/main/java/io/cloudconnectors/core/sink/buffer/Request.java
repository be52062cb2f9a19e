package io.cloudconnectors.core.sink.buffer;

import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.flow.FlowController;
import io.cloudconnectors.core.sink.Batch;
import io.cloudconnectors.core.sink.BatchLimits;
import io.cloudconnectors.core.sink.Entry;
import io.cloudconnectors.core.sink.Sender;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/** A {@link Batch} on its way, with the keys that its runs came from. */
@Getter
final class Request {

  private final Batch batch;
  private final List<PendingEntry> entries;

  /** There is one for each run, in order. */
  private final List<KeyQueue> keys;

  private final BatchSize size;
  private final long sentAt;

  // These are known once the request has been sent.
  private final BatchSize stored = new BatchSize();
  private FlowController.Reply reply = FlowController.Reply.ACCEPTED;
  private @Nullable ServiceFailure wholeFailure;
  private int refusedAsBad;

  private Request(Builder from, @Nullable Object destination, long now) {
    this.batch = new Batch(destination, from.plain, (int) from.size.bytes(), from.runStarts);
    this.entries = from.entries;
    this.keys = from.keys;
    this.size = from.size;
    this.sentAt = now;
  }

  /** Makes the call, and sums its result up. No lock is held meanwhile. */
  void send(Sender sender) {
    try {
      sender.send(batch);
    } catch (IOException e) {
      wholeFailure = ServiceFailure.from(e);
    }
    stored.add(size);
    for (int i = batch.nextUnstored(0); i < entries.size(); i = batch.nextUnstored(i + 1)) {
      stored.remove(entries.get(i));
      if (batch.postponed().containsKey(i)) {
        continue;
      }
      ServiceFailure failure = failure(i);
      if (failure.kind() == ServiceFailure.Kind.THROTTLED) {
        reply = FlowController.Reply.THROTTLED;
      } else if (failure.kind() == ServiceFailure.Kind.BAD_ROW) {
        refusedAsBad++;
      } else if (failure.mayPass() && reply == FlowController.Reply.ACCEPTED) {
        reply = FlowController.Reply.FAILED;
      }
    }
  }

  /** Whether the service has done anything that was asked of it. */
  boolean wasServed() {
    return stored.entries() > 0 || !batch.postponed().isEmpty();
  }

  /** Why an entry was not stored. */
  ServiceFailure failure(int index) {
    ServiceFailure own = batch.failure(index);
    if (own != null) {
      return own;
    }
    if (wholeFailure == null) {
      wholeFailure =
          new ServiceFailure(ServiceFailure.Kind.IN_DOUBT, "the reply did not account for the row");
    }
    return wholeFailure;
  }

  /**
   * Among how many entries the search for a bad one goes on. A service may refuse an entry with the
   * error of another, so an entry is known to be bad only when it was refused in a request of its
   * own.
   */
  int suspects() {
    return entries.size() == 1 ? 1 : Math.max(2, refusedAsBad);
  }

  /**
   * The index after the last of these entries that may be applied late; the first index if none
   * may.
   */
  int endOfUnanswered(int from, int to) {
    int end = to;
    while (end > from
        && (batch.nextUnstored(end - 1) != end - 1 || !failure(end - 1).mayLandLate())) {
      end--;
    }
    return end;
  }

  /** Gathers a request run by run. */
  static final class Builder {
    private final List<PendingEntry> entries;
    private final List<Entry> plain;
    private final List<KeyQueue> keys;
    private final BitSet runStarts;
    private final BatchSize size = new BatchSize();

    Builder(int expected) {
      entries = new ArrayList<>(expected);
      plain = new ArrayList<>(expected);
      keys = new ArrayList<>(expected);
      runStarts = new BitSet(expected);
    }

    /**
     * Takes as many of the key's entries as fit, and returns whether any did. The first entry of a
     * request always fits, and the second half of an update may exceed the limits.
     */
    boolean takeRun(KeyQueue key, BatchLimits limits, int mostEntries) {
      int start = entries.size();
      boolean secondHalf = false;
      for (PendingEntry next = key.sendable(); next != null; next = key.sendable()) {
        boolean fits =
            entries.size() < mostEntries && (secondHalf || size.hasRoomFor(next, limits));
        if (!fits && !entries.isEmpty()) {
          break;
        }
        entries.add(key.removeFirst());
        plain.add(next.entry());
        size.add(next);
        secondHalf = next.firstHalf();
        if (!limits.runs()) {
          break;
        }
      }
      if (entries.size() == start) {
        return false;
      }
      runStarts.set(start);
      keys.add(key);
      return true;
    }

    Request build(@Nullable Object destination, long now) {
      return new Request(this, destination, now);
    }
  }
}
