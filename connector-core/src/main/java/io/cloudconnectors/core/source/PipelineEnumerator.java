package io.cloudconnectors.core.source;

import io.cloudconnectors.core.ConnectorException;
import java.util.List;
import java.util.Map;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.source.SourceEvent;
import org.apache.seatunnel.api.source.SourceSplitEnumerator;
import org.jspecify.annotations.Nullable;

/**
 * Hands splits to their owners.
 *
 * <p>Zeta takes its snapshot holding the context's monitor, so a split leaves the state and reaches
 * its reader under that monitor. Splits are assigned only on the engine's own threads: Flink would
 * make any other wait for the thread that takes the snapshot.
 */
@RequiredArgsConstructor
final class PipelineEnumerator implements SourceSplitEnumerator<Split, Lineage> {
  private final SourceSplitEnumerator.Context<Split> context;
  private final Map<String, SourceTable> tables;
  private final Lineage lineage;

  /** Null in a bounded read. */
  private final @Nullable Discovery discovery;

  private boolean running;
  private volatile @Nullable ConnectorException failure;

  @Override
  public void open() {}

  @Override
  public void run() {
    try {
      synchronized (context) {
        // A finished split leaves no trace in a bounded read, so a table is planned only once.
        tables.forEach((id, table) ->
            lineage.plan(id, () -> table.splits(context.currentParallelism()), discovery == null));
        running = true;
        context.registeredReaders().forEach(this::serve);
      }
    } catch (RuntimeException e) {
      ConnectorException reported = ConnectorException.from("plan the read", e);
      failure = reported;
      throw reported;
    }
  }

  /** After a failover Flink does not call {@link #run} again; the reader just registers anew. */
  @Override
  public void registerReader(int reader) {
    synchronized (context) {
      serve(reader);
    }
  }

  /** The splits' owner is about to register, on every engine. */
  @Override
  public void addSplitsBack(List<Split> splits, int reader) {
    synchronized (context) {
      splits.forEach(lineage::giveBack);
    }
  }

  /** Readers of an endless source ask at intervals, which gives discovery an engine's thread. */
  @Override
  public void handleSplitRequest(int reader) {
    synchronized (context) {
      if (running && discovery != null) {
        discovery.exchange(lineage);
        serve(reader);
      }
    }
  }

  @Override
  public void handleSourceEvent(int reader, SourceEvent event) {
    synchronized (context) {
      ((SplitsFinished) event).ids().forEach(lineage::finish);
    }
  }

  private void serve(int reader) {
    if (!running) {
      return;
    }
    List<Split> splits =
        lineage.release(
            split -> split.owner(context.currentParallelism()) == reader, discovery != null);
    // To Zeta, an empty assignment means that there are no more.
    if (!splits.isEmpty()) {
      context.assignSplit(reader, splits);
    }
    if (discovery == null) {
      context.signalNoMoreSplits(reader);
    }
  }

  @Override
  public int currentUnassignedSplitSize() {
    synchronized (context) {
      return lineage.waiting.size();
    }
  }

  @Override
  public Lineage snapshotState(long checkpointId) {
    synchronized (context) {
      return lineage.copy();
    }
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) {}

  /** Spark swallows what {@link #run} throws, but not this. */
  @Override
  public void close() {
    if (discovery != null) {
      discovery.close();
    }
    ConnectorException reported = failure;
    if (reported != null) {
      throw reported.again();
    }
  }
}
