package io.cloudconnectors.core.standin;

import java.util.Random;

/** Turns {@link Faults} into the fate of each call, and counts the traffic. Thread-safe. */
public final class FaultInjector {
  /** What a stand-in does with a call. */
  public enum Fate {
    SERVE,
    THROTTLE,
    FAIL,
    DROP_REPLY
  }

  private Faults faults = Faults.NONE;
  private Random random = new Random(0);
  private long calls;
  private long faulted;
  private int open;
  private int mostAtOnce;

  public synchronized void inject(Faults next) {
    faults = next;
    random = new Random(next.seed());
    calls = 0;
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
    if (happens(faults.throttleRate())) {
      return Fate.THROTTLE;
    }
    return happens(faults.dropRate()) ? Fate.DROP_REPLY : Fate.SERVE;
  }

  private synchronized boolean happens(double rate) {
    return random.nextDouble() < rate;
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
      boolean refused = happens(faults().partialRate());
      refusedAnEntry |= refused;
      return refused;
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
