package io.cloudconnectors.core.sink.runtime;

import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.TableActivity;
import io.cloudconnectors.core.report.Roster;
import io.cloudconnectors.core.report.Tally;
import io.cloudconnectors.core.sink.SinkMode;
import io.cloudconnectors.core.sink.SinkSession;
import io.cloudconnectors.core.sink.SinkTable;
import io.cloudconnectors.core.sink.buffer.PendingEntry;
import io.cloudconnectors.core.sink.buffer.TableBuffer;
import io.cloudconnectors.core.sink.buffer.Target;
import io.cloudconnectors.core.sink.buffer.WriteLimits;
import io.cloudconnectors.core.sink.buffer.WritePipeline;
import io.cloudconnectors.core.value.Json;
import io.cloudconnectors.core.verify.VerifiableTable;
import io.cloudconnectors.core.verify.runtime.Verifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import lombok.Getter;
import lombok.extern.slf4j.Slf4j;
import org.apache.seatunnel.api.sink.SinkWriter;
import org.jspecify.annotations.Nullable;

/**
 * Where one writer's entries go, by the sink's mode: to the table, or first to a {@link Verifier}.
 * It keeps the tally of what became of them.
 */
@Slf4j
final class WriterOutput {
  private final PipelineSink sink;
  private final SinkMode mode;
  private final Tally tally = new Tally();
  private final Target writes;

  /** The entries so far of a change that {@linkplain Entry#continues continues}. */
  private final List<PendingEntry> together = new ArrayList<>();

  /** It is null unless the job compares. */
  private final @Nullable Target lookups;

  /** It is null where a committer gathers the tallies, and until {@link #enlist}. */
  private @Nullable Roster roster;

  @Getter private WritePipeline pipeline;
  @Getter private TableBuffer buffer;

  /** Its verifier may be that of another writer of the same table. */
  private @Nullable TableBuffer lookupBuffer;

  WriterOutput(
      PipelineSink sink, SinkSession session, SinkWriter.Context context, TableActivity activity) {
    this.sink = sink;
    this.mode = sink.settings().mode();
    SinkTable table = sink.table();
    WriteLimits limits =
        mode.changesTheTable() ? sink.limits(session.sender(), context) : WriteLimits.none();
    this.writes =
        new Target(
            "write to " + table.name(),
            mode == SinkMode.REPAIR ? new Tally() : tally,
            session.sender(),
            table.retries(),
            limits,
            activity);
    this.pipeline = sink.pipeline(context);
    this.lookups = mode.compares() ? lookups(context, activity) : null;
    this.buffer = pipeline.join(writes);
    this.lookupBuffer = lookups == null ? null : pipeline.bufferOf(lookups);
  }

  /** A look-up that is answered late changes nothing, so no key waits for one. */
  private Target lookups(SinkWriter.Context context, TableActivity activity) {
    VerifiableTable table = (VerifiableTable) sink.table();
    Verifier verifier =
        new Verifier(
            table,
            sink.verifyOptions(),
            mode == SinkMode.REPAIR,
            sink.getPluginName() + " " + mode.spelling(),
            tally);
    try {
      return new Target(
          "look up rows in " + table.name(),
          tally,
          verifier,
          table.retries().withLateMillis(0),
          sink.limits(verifier, context),
          activity);
    } catch (RuntimeException e) {
      verifier.close();
      throw e;
    }
  }

  /**
   * Makes this writer's work part of the job's summary, with that of the writers which it goes on
   * from.
   */
  void enlist(WriterSlot slot, List<WriterState> states) {
    new Conclusion(sink).repeatFailure();
    sink.noteIfReadOnly();
    for (WriterState state : states) {
      if (state.mode() != mode) {
        throw ConnectorException.invalidJob(
            "The checkpoint is of a job with sink_mode = "
                + state.mode().spelling()
                + ", so the rows before it would be left out; restore it with that, or start the job afresh");
      }
      tally.include(state.tally());
    }
    if (!sink.usesCommitter()) {
      roster = new Roster(sink.run() + " " + sink.table().name(), sink.id() + " " + slot.index());
    }
  }

  /** Moves to the pipeline that all writers of the task share. */
  void moveTo(WritePipeline shared) {
    WritePipeline own = pipeline;
    pipeline = shared;
    buffer = shared.join(writes);
    lookupBuffer = lookups == null ? null : shared.bufferOf(lookups);
    own.leave(() -> {});
  }

  void write(PendingEntry entry, @Nullable PendingEntry secondHalf) {
    if (!together.isEmpty()
        && !Objects.equals(together.get(0).entry().key(), entry.entry().key())) {
      writeTogether();
    }
    if (lookupBuffer == null && (entry.entry().continues() || !together.isEmpty())) {
      together.add(entry);
      if (!entry.entry().continues()) {
        writeTogether();
      }
    } else if (lookupBuffer == null) {
      pipeline.write(
          buffer,
          entry,
          secondHalf == null ? Collections.emptyList() : Collections.singletonList(secondHalf));
    } else {
      writeRepairs(lookupBuffer);
      pipeline.write(lookupBuffer, verifierOf(lookupBuffer).check(entry), Collections.emptyList());
    }
  }

  /**
   * A transform may have dropped the last of them, so they also go when another key or a checkpoint
   * comes.
   */
  private void writeTogether() {
    List<PendingEntry> entries = new ArrayList<>(together);
    together.clear();
    for (int i = 0; i < entries.size() - 1; i++) {
      entries.set(i, entries.get(i).asFirstHalf());
    }
    pipeline.write(buffer, entries.get(0), entries.subList(1, entries.size()));
  }

  /**
   * The writer's own thread does this, so that a slow table holds up new rows and not the look-ups
   * that are under way.
   */
  private void writeRepairs(TableBuffer checked) {
    Verifier verifier = verifierOf(checked);
    if (mode == SinkMode.REPAIR) {
      // Several writers may share the verifier, and each key's repairs must stay in order.
      synchronized (checked) {
        for (PendingEntry next = verifier.nextRepair();
            next != null;
            next = verifier.nextRepair()) {
          pipeline.write(buffer, next, Collections.emptyList());
        }
      }
    }
  }

  private static Verifier verifierOf(TableBuffer lookups) {
    return (Verifier) lookups.target().sender();
  }

  /**
   * Throws the failure unless it is that of a bad row which the job goes on past. The letter is
   * null if the job records none.
   */
  void badRow(ConnectorException failure, Json.@Nullable Content letter) {
    // The failure may be the pipeline's own, and not this row's.
    pipeline.check();
    if (failure.code() != ConnectorException.Code.BAD_ROW
        || (letter == null && mode != SinkMode.DRY_RUN)) {
      throw failure;
    }
    if (letter != null && mode.changesTheTable()) {
      pipeline.report().deadLetters().add(failure, letter, tally);
    } else {
      pipeline.report().passOver(failure, tally);
    }
  }

  void drain() {
    if (!together.isEmpty()) {
      writeTogether();
    }
    pipeline.drain();
    if (lookupBuffer != null) {
      writeRepairs(lookupBuffer);
      pipeline.drain();
    }
  }

  /** What a checkpoint keeps. */
  Tally snapshot() {
    sink.noteIfReadOnly();
    return tally();
  }

  /** A copy of the tally. The rows of a repair's writes are among those that were looked up. */
  Tally tally() {
    Tally all = tally.copy();
    if (mode == SinkMode.REPAIR) {
      Tally written = writes.tally();
      all.add(Tally.Count.REPAIRED_ROWS, written.get(Tally.Count.ROWS));
      Stream.of(Tally.Count.THROTTLES, Tally.Count.MILLI_UNITS, Tally.Count.BAD_ROWS)
          .forEach(count -> all.add(count, written.get(count)));
      all.add(Tally.Count.BAD_ROWS, -written.deadLetters().size());
      written.deadLetters().forEach(all::recorded);
    }
    return all;
  }

  /**
   * The work ends when the task's last writer has left, since they may all use this one's client
   * and verifier.
   */
  void leave(Runnable release, boolean finished) {
    pipeline.leave(() -> {
      release.run();
      boolean reported = false;
      try {
        if (lookups != null) {
          ((Verifier) lookups.sender()).close();
        }
        reported = true;
      } finally {
        conclude(finished && reported);
      }
    });
  }

  /** A job does not fail for its summary alone, and one that is failing keeps its own cause. */
  private void conclude(boolean finished) {
    try {
      if (roster != null) {
        roster.leave(tally().ofEndedTask(finished)).ifPresent(new Conclusion(sink)::draw);
      }
    } catch (RuntimeException e) {
      if (finished && mode != SinkMode.WRITE) {
        throw e;
      }
      log.warn("Cannot sum up the work on {}: {}", sink.table().name(), e.toString());
    }
  }
}
