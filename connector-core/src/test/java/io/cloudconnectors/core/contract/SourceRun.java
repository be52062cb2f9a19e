package io.cloudconnectors.core.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.source.Split;
import io.cloudconnectors.core.source.enumerator.EnumeratorState;
import io.cloudconnectors.core.source.runtime.PipelineSource;
import io.cloudconnectors.core.source.runtime.PipelineSourceFactory;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import lombok.RequiredArgsConstructor;
import lombok.SneakyThrows;
import org.apache.seatunnel.api.common.JobContext;
import org.apache.seatunnel.api.common.metrics.MetricsContext;
import org.apache.seatunnel.api.configuration.ReadonlyConfig;
import org.apache.seatunnel.api.event.EventListener;
import org.apache.seatunnel.api.source.Boundedness;
import org.apache.seatunnel.api.source.Collector;
import org.apache.seatunnel.api.source.SeaTunnelSource;
import org.apache.seatunnel.api.source.SourceEvent;
import org.apache.seatunnel.api.source.SourceReader;
import org.apache.seatunnel.api.source.SourceSplitEnumerator;
import org.apache.seatunnel.api.table.factory.TableSourceFactoryContext;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.common.constants.JobMode;
import org.awaitility.core.ThrowingRunnable;

/** Drives a source as Zeta does, on the caller's thread: an enumerator, readers, checkpoints. */
public final class SourceRun implements AutoCloseable {
  /** A checkpoint as an engine stores it. */
  public record State(byte[] enumerator, List<byte[]> splits) {}

  private static final Duration PATIENCE = Duration.ofSeconds(90);
  private static final Duration LONGER_THAN_A_POLL = Duration.ofMillis(21);

  private final PipelineSource source;
  private final SourceSplitEnumerator<Split, EnumeratorState> enumerator;
  private final List<SourceReader<SeaTunnelRow, Split>> readers = new ArrayList<>();
  private final Set<Integer> registered = new HashSet<>();
  private final Set<Integer> ended = new HashSet<>();
  private final List<SeaTunnelRow> rows = new ArrayList<>();
  private final Metrics metrics = new Metrics();

  /** Whether this thread stands for one of those that all jobs of a Zeta node share. */
  private final ThreadLocal<Boolean> onSharedThread = ThreadLocal.withInitial(() -> false);

  private int turn;
  private long checkpoints;

  /** Builds the source as the engine's client does. */
  public static PipelineSource build(
      PipelineSourceFactory factory, Map<String, Object> options, JobMode mode) {
    SeaTunnelSource<SeaTunnelRow, Split, EnumeratorState> source =
        factory
            .<SeaTunnelRow, Split, EnumeratorState>createSource(
                new TableSourceFactoryContext(
                    ReadonlyConfig.fromMap(options), SourceRun.class.getClassLoader()))
            .createSource();
    source.setJobContext(new JobContext().setJobMode(mode));
    return (PipelineSource) source;
  }

  /** Runs a whole batch job. */
  public static List<SeaTunnelRow> read(
      PipelineSourceFactory factory, Map<String, Object> options, int parallelism)
      throws Exception {
    try (SourceRun run = new SourceRun(build(factory, options, JobMode.BATCH), parallelism, null)) {
      return run.toEnd();
    }
  }

  /** Starts afresh if the state is null. */
  public SourceRun(PipelineSource built, int parallelism, State state) throws Exception {
    source = Tables.shipped(built);
    SourceSplitEnumerator.Context<Split> context = new EnumeratorContext(parallelism);
    if (state == null) {
      enumerator = source.createEnumerator(context);
    } else {
      enumerator =
          source.restoreEnumerator(
              context, source.getEnumeratorStateSerializer().deserialize(state.enumerator()));
      for (byte[] split : state.splits()) {
        enumerator.addSplitsBack(List.of(source.getSplitSerializer().deserialize(split)), 0);
      }
    }
    for (int index = 0; index < parallelism; index++) {
      readers.add(source.createReader(new ReaderContext(index)));
      readers.get(index).open();
      registered.add(index);
      enumerator.registerReader(index);
    }
    enumerator.open();
    try {
      enumerator.run();
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Everything emitted so far, in order. */
  public List<SeaTunnelRow> rows() {
    return rows;
  }

  public long metric(String name) {
    return metrics.get(name);
  }

  public boolean hasEnded() {
    return ended.size() == readers.size();
  }

  /** Polls the next reader once, and is so slow to take rows that it emits one run at most. */
  public void poll() throws Exception {
    poll(LONGER_THAN_A_POLL);
  }

  private void poll(Duration firstRowTakes) throws Exception {
    int before = rows.size();
    int index = turn++ % readers.size();
    if (!ended.contains(index)) {
      readers
          .get(index)
          .pollNext(
              new Collector<>() {
                @Override
                public void collect(SeaTunnelRow row) {
                  assertThat(Thread.holdsLock(rows))
                      .as("rows are emitted under the checkpoint lock")
                      .isTrue();
                  if (rows.size() == before) {
                    pause(firstRowTakes);
                  }
                  rows.add(row);
                }

                @Override
                public Object getCheckpointLock() {
                  return rows;
                }
              });
    }
  }

  @SneakyThrows(InterruptedException.class)
  private static void pause(Duration time) {
    Thread.sleep(time.toMillis());
  }

  /** Polls until the condition holds or the source ends. An endless source is checkpointed too. */
  public void pollUntil(BooleanSupplier done) throws Exception {
    pollUntil(done, LONGER_THAN_A_POLL);
  }

  public void pollUntil(BooleanSupplier done, Duration firstRowTakes) throws Exception {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!done.getAsBoolean() && !hasEnded()) {
      assertThat(Instant.now()).as("the time, with %d rows read", rows.size()).isBefore(deadline);
      poll(firstRowTakes);
      if (source.getBoundedness() == Boundedness.UNBOUNDED) {
        checkpoint();
      }
    }
  }

  public List<SeaTunnelRow> toEnd() throws Exception {
    pollUntil(() -> false, Duration.ZERO);
    return rows;
  }

  /** Takes and completes a checkpoint. */
  public State checkpoint() throws Exception {
    checkpoints++;
    State state =
        new State(
            source.getEnumeratorStateSerializer().serialize(enumerator.snapshotState(checkpoints)),
            new ArrayList<>());
    for (SourceReader<SeaTunnelRow, Split> reader : readers) {
      for (Split split : reader.snapshotState(checkpoints)) {
        state.splits().add(source.getSplitSerializer().serialize(split));
      }
    }
    for (SourceReader<SeaTunnelRow, Split> reader : readers) {
      onSharedThread(() -> reader.notifyCheckpointComplete(checkpoints));
    }
    enumerator.notifyCheckpointComplete(checkpoints);
    return state;
  }

  @SneakyThrows
  private void onSharedThread(ThrowingRunnable call) {
    onSharedThread.set(true);
    try {
      call.run();
    } finally {
      onSharedThread.set(false);
    }
  }

  /**
   * A call to another task needs a shared thread, so a shared thread that makes one may wait for
   * ever.
   */
  private void callAnotherTask() {
    assertThat(onSharedThread.get()).as("a call to another task from a shared thread").isFalse();
  }

  /** Closes everything, and then throws what the last of them threw. */
  @Override
  public void close() throws IOException {
    RuntimeException failure = null;
    for (SourceReader<SeaTunnelRow, Split> reader : readers) {
      try {
        reader.close();
      } catch (RuntimeException e) {
        failure = e;
      }
    }
    enumerator.close();
    if (failure != null) {
      throw failure;
    }
  }

  private abstract class Context {

    public MetricsContext getMetricsContext() {
      return metrics;
    }

    public EventListener getEventListener() {
      return event -> {};
    }
  }

  @RequiredArgsConstructor
  private final class EnumeratorContext extends Context
      implements SourceSplitEnumerator.Context<Split> {
    private final int parallelism;

    @Override
    public int currentParallelism() {
      return parallelism;
    }

    @Override
    public Set<Integer> registeredReaders() {
      return registered;
    }

    @Override
    public void assignSplit(int reader, List<Split> splits) {
      callAnotherTask();
      assertThat(splits)
          .as("an assignment, which Zeta would take for the end if empty")
          .isNotEmpty();
      assertThat(Thread.holdsLock(this))
          .as("splits are assigned under the context's monitor")
          .isTrue();
      // One by one, as Flink does, and children first, as a service may list them.
      splits.stream()
          .sorted(Comparator.comparing(split -> split.parents().isEmpty()))
          // After a restore on Zeta, a split can arrive twice.
          .forEach(split -> readers.get(reader).addSplits(List.of(split, split)));
    }

    @Override
    public void signalNoMoreSplits(int reader) {
      readers.get(reader).handleNoMoreSplits();
    }

    @Override
    public void sendEventToSourceReader(int reader, SourceEvent event) {
      throw new AssertionError("Zeta drops events for readers");
    }
  }

  @RequiredArgsConstructor
  private final class ReaderContext extends Context implements SourceReader.Context {
    private final int index;

    @Override
    public int getIndexOfSubtask() {
      return index;
    }

    @Override
    public Boundedness getBoundedness() {
      return source.getBoundedness();
    }

    @Override
    public void signalNoMoreElement() {
      ended.add(index);
    }

    @Override
    public void sendSplitRequest() {
      callAnotherTask();
      onSharedThread(() -> enumerator.handleSplitRequest(index));
    }

    @Override
    public void sendSourceEventToEnumerator(SourceEvent event) {
      callAnotherTask();
      onSharedThread(() -> enumerator.handleSourceEvent(index, Tables.shipped(event)));
    }
  }
}
