package io.cloudconnectors.testkit;

import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.source.Boundedness;
import org.apache.seatunnel.api.source.Collector;
import org.apache.seatunnel.api.source.SourceReader;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/** Emits its lanes in short runs, each under the checkpoint lock together with its position. */
@RequiredArgsConstructor
final class LaneReader implements SourceReader<SeaTunnelRow, Lane> {
  private static final int RUN = 256;

  /** A poll lasts as long as one of our sources'. */
  private static final long TURN = TimeUnit.MILLISECONDS.toNanos(20);

  private final Context context;
  private final Rows rows;
  private final boolean changelog;
  private final boolean endsInsideUpdate;
  private final String[] tableIds;
  private final @Nullable Consumer<Collector<SeaTunnelRow>> lastChange;
  private final Deque<Lane> lanes = new ConcurrentLinkedDeque<>();
  private volatile boolean noMoreLanes;

  @Override
  public void pollNext(Collector<SeaTunnelRow> output) {
    long start = System.nanoTime();
    do {
      advance(output);
    } while (!lanes.isEmpty() && System.nanoTime() - start < TURN);
  }

  private void advance(Collector<SeaTunnelRow> output) {
    synchronized (output.getCheckpointLock()) {
      boolean allAssigned = noMoreLanes;
      Lane lane = lanes.poll();
      if (lane != null) {
        emitRun(lane, output);
      } else if (allAssigned && context.getBoundedness() == Boundedness.BOUNDED) {
        context.signalNoMoreElement();
      }
    }
  }

  private void emitRun(Lane lane, Collector<SeaTunnelRow> output) {
    long end = Math.min(rows.count(), lane.next() + RUN);
    for (long number = lane.next(); number < end; number++) {
      if (lane.holds(number % rows.keys())) {
        RowKind kind = changelog ? rows.kind(number) : RowKind.INSERT;
        for (String tableId : tableIds) {
          if (kind == RowKind.UPDATE_AFTER) {
            output.collect(row(number - rows.keys(), RowKind.UPDATE_BEFORE, tableId));
          }
          if (!endsInsideUpdate || number < rows.count() - 1) {
            output.collect(row(number, kind, tableId));
          }
        }
      }
    }
    if (end < rows.count()) {
      lanes.addFirst(lane.withNext(end));
    } else if (lastChange != null) {
      lastChange.accept(output);
    }
  }

  private SeaTunnelRow row(long number, RowKind kind, String tableId) {
    SeaTunnelRow row = rows.row(number);
    row.setRowKind(kind);
    row.setTableId(tableId);
    return row;
  }

  @Override
  public List<Lane> snapshotState(long checkpointId) {
    return new ArrayList<>(lanes);
  }

  @Override
  public void addSplits(List<Lane> assigned) {
    lanes.addAll(assigned);
  }

  @Override
  public void handleNoMoreSplits() {
    noMoreLanes = true;
  }

  @Override
  public void open() {}

  @Override
  public void notifyCheckpointComplete(long checkpointId) {}

  @Override
  public void close() {}
}
