package io.cloudconnectors.core.standin;

import java.time.Duration;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** Turns {@link Faults} into the fate of each call, and counts the traffic. Thread-safe. */
public final class FaultInjector {
  /** What a stand-in does with a call. */
  public enum Fate {
    SERVE,
    THROTTLE,
    FAIL,
    DROP_REPLY,
    /** The connection is cut, and the call is given to {@link Call#applyLate}. */
    LATE
  }

  private Faults faults = Faults.NONE;
  private Random random = new Random(0);
  private long calls;
  private long faulted;
  private int open;
  private boolean lateCallIsDue;
  private long capacityUsedUntil;
  private int mostAtOnce;

  public synchronized void inject(Faults next) {
    faults = next;
    random = new Random(next.seed());
    calls = 0;
    lateCallIsDue = next.lateMillis() > 0;
    capacityUsedUntil = System.nanoTime();
    faulted = 0;
    mostAtOnce = 0;
    notifyAll();
  }

  public synchronized Faults faults() {
    return faults;
  }

  public synchronized Traffic traffic(int connections) {
    return new Traffic(calls, faulted, mostAtOnce, connections);
  }

  /** Begins a data call, after any stall and delay. A call that was stalled is never applied. */
  public Call begin() throws InterruptedException {
    Call call = new Call(drawFate());
    call.delay();
    return call;
  }

  private synchronized Fate drawFate() throws InterruptedException {
    calls++;
    mostAtOnce = Math.max(mostAtOnce, ++open);
    boolean stalled = faults.stalled();
    while (faults.stalled()) {
      wait();
    }
    if (stalled || happens(faults.errorRate())) {
      return Fate.FAIL;
    }
    if (lateCallIsDue) {
      lateCallIsDue = false;
      return Fate.LATE;
    }
    if (happens(faults.throttleRate())) {
      return Fate.THROTTLE;
    }
    return happens(faults.dropRate()) ? Fate.DROP_REPLY : Fate.SERVE;
  }

  private synchronized boolean happens(double rate) {
    return random.nextDouble() < rate;
  }

  /** As in DynamoDB, capacity that goes unused is saved, here for ten seconds. */
  private synchronized boolean hasCapacity() {
    if (faults.entriesPerSecond() == 0) {
      return true;
    }
    long now = System.nanoTime();
    capacityUsedUntil = Math.max(capacityUsedUntil, now - TimeUnit.SECONDS.toNanos(10));
    if (capacityUsedUntil > now) {
      return false;
    }
    capacityUsedUntil += TimeUnit.SECONDS.toNanos(1) / faults.entriesPerSecond();
    return true;
  }

  /** One data call, open until it is closed. */
  public final class Call implements AutoCloseable {
    private final Fate fate;
    private boolean refusedAnEntry;

    private Call(Fate fate) {
      this.fate = fate;
    }

    public Fate fate() {
      return fate;
    }

    /** Whether the next entry of the batch is to be left unapplied. */
    public boolean refusesEntry() {
      boolean refused = happens(faults().partialRate()) || !hasCapacity();
      refusedAnEntry |= refused;
      return refused;
    }

    /** Returns at once, so that the client has long given up when the write takes effect. */
    public void applyLate(Callable<?> write) {
      Duration delay = Duration.ofMillis(faults().lateMillis());
      Thread.startVirtualThread(
          new FutureTask<>(() -> {
            Thread.sleep(delay);
            return write.call();
          }));
    }

    /** A seeded number from 0 up to the bound, to shuffle or cut by. */
    public int draw(int bound) {
      synchronized (FaultInjector.this) {
        return random.nextInt(bound);
      }
    }

    /** Waits for a seeded time. A stand-in calls it between applying a call and answering it. */
    public void delay() throws InterruptedException {
      Thread.sleep(draw(faults().maxDelayMillis() + 1));
    }

    @Override
    public void close() {
      synchronized (FaultInjector.this) {
        open--;
        if (fate != Fate.SERVE || refusedAnEntry) {
          faulted++;
        }
      }
    }
  }
}
