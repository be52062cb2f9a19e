package io.cloudconnectors.core.sink.runtime;

import io.cloudconnectors.core.engine.Engine;
import io.cloudconnectors.core.engine.EngineFeatures;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.core.sink.SessionState;
import io.cloudconnectors.core.value.Field;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/** Gives a new writer what the writers of a checkpoint held, at any parallelism. */
@RequiredArgsConstructor
final class WriterRestore {
  /**
   * Flink deals a checkpoint's states out evenly. With so many copies of each, every writer gets
   * one unless the parallelism grows by a larger factor than this. A multi-table sink packs them
   * into one state, so copies gain nothing there.
   */
  static final int COPIES =
      Engine.current() == Engine.FLINK && !EngineFeatures.CURRENT.joinsSinksOfSeveralTables()
          ? 32
          : 1;

  private static final long WAIT_FOR_NEW_WRITERS = TimeUnit.SECONDS.toNanos(10);

  private final String table;
  private final RetryPolicy retries;
  private final List<Field> fields;
  private final WriterSlot slot;
  private final SessionState session;
  private final LocalWriters neighbours;
  private final UpdateJoiner updates;

  /** The caller drains the pipeline afterwards, and before the job's first row. */
  void restore(List<WriterState> states) throws IOException, InterruptedException {
    neighbours.add(slot.index(), session);
    for (WriterState state : states) {
      if (state.session().length > 0) {
        restoreSession(state);
      }
    }
    waitOutUnansweredRequests(states);
    for (WriterState state : states) {
      byte[] held = state.heldRow();
      if (held != null) {
        restoreHeld(SavedRows.restore(held, fields), state.slot());
      }
    }
  }

  /** Keys may have moved between writers, so all rows wait. Another worker's clock may be ahead. */
  private void waitOutUnansweredRequests(List<WriterState> states) throws InterruptedException {
    long until = states.stream().mapToLong(WriterState::inDoubtUntil).max().orElse(0);
    TimeUnit.MILLISECONDS.sleep(Math.min(retries.lateMillis(), until - System.currentTimeMillis()));
  }

  private void restoreSession(WriterState state) throws InterruptedException {
    Optional<String> danger = neighbours.share(state.session());
    int withState = state.slot().writers() * COPIES;
    // The other writers of this task are made after this one, on the same thread.
    int[] added =
        IntStream.range(withState, slot.writers())
            .filter(index -> !slot.sharesTaskWith(index))
            .toArray();
    if (danger.isPresent()
        && withState != WriterSlot.UNKNOWN
        && !neighbours.await(added, WAIT_FOR_NEW_WRITERS)) {
      throw refusal(
          "the engine gives no state to new writers on other workers, so "
              + danger.get()
              + "; restore at parallelism "
              + withState / state.slot().replicas()
              + " or less, or on one worker");
    }
  }

  /**
   * At another parallelism the second half may go to any writer, so the first cannot wait for it
   * here. It is written before any other row instead, so a store deletes the old row and then gets
   * the new one.
   */
  private void restoreHeld(SeaTunnelRow row, WriterSlot earlier) {
    boolean moved = !slot.continues(earlier);
    if (moved && Engine.current() == Engine.FLINK) {
      // Flink's tasks start one by one, so another could have stored the second half already.
      throw refusal(
          "the checkpoint fell between the halves of an update; restore at parallelism "
              + earlier.writers() / earlier.replicas()
              + ", and change that at a later savepoint");
    }
    row.setRowKind(RowKind.UPDATE_BEFORE);
    updates.write(row);
    if (moved) {
      updates.writeHeld();
    }
  }

  private ConnectorException refusal(String reason) {
    return ConnectorException.invalidJob(
        "Cannot restore the writers of " + table + " at this parallelism: " + reason);
  }
}
