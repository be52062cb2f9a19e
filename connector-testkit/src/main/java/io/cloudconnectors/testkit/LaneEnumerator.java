package io.cloudconnectors.testkit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.seatunnel.api.source.SourceSplitEnumerator;

/** Gives each lane to a fixed reader. The context is the lock: Zeta snapshots while holding it. */
final class LaneEnumerator implements SourceSplitEnumerator<Lane, Lane[]> {
  private final Context<Lane> context;
  private final List<Lane> unassigned;
  private boolean running;

  LaneEnumerator(Context<Lane> context, Lane[] unassigned) {
    this.context = context;
    this.unassigned = new ArrayList<>(Arrays.asList(unassigned));
  }

  @Override
  public void run() {
    synchronized (context) {
      running = true;
      context.registeredReaders().forEach(this::registerReader);
    }
  }

  /** Flink does not run an enumerator again after a failover; its readers only register again. */
  @Override
  public void registerReader(int reader) {
    synchronized (context) {
      if (!running) {
        return;
      }
      for (Lane lane : new ArrayList<>(unassigned)) {
        if (lane.index() % context.currentParallelism() == reader) {
          unassigned.remove(lane);
          context.assignSplit(reader, lane);
        }
      }
      context.signalNoMoreSplits(reader);
    }
  }

  @Override
  public void addSplitsBack(List<Lane> lanes, int reader) {
    synchronized (context) {
      unassigned.addAll(lanes);
    }
  }

  @Override
  public Lane[] snapshotState(long checkpointId) {
    synchronized (context) {
      return unassigned.toArray(new Lane[0]);
    }
  }

  @Override
  public int currentUnassignedSplitSize() {
    synchronized (context) {
      return unassigned.size();
    }
  }

  @Override
  public void open() {}

  @Override
  public void handleSplitRequest(int reader) {}

  @Override
  public void notifyCheckpointComplete(long checkpointId) {}

  @Override
  public void close() {}
}
