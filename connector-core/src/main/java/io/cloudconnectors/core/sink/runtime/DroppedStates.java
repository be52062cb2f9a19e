package io.cloudconnectors.core.sink.runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Recovers the states that Zeta drops when a job is restored at a lower parallelism. It gives a
 * task the states of the writers that have gone, and its multi-table sink decodes them all, but
 * passes on only those of the task's own indexes. It makes the writers next, on the same thread.
 */
final class DroppedStates {
  private static final ThreadLocal<List<WriterState>> DECODED =
      ThreadLocal.withInitial(ArrayList::new);

  private DroppedStates() {}

  static void decoded(WriterState state) {
    DECODED.get().add(state);
  }

  /**
   * Returns, once, the states that this thread has decoded and no writer of this task will be
   * given.
   */
  static List<WriterState> claim(String owner, WriterSlot slot) {
    List<WriterState> decoded = DECODED.get();
    List<WriterState> dropped =
        decoded.stream()
            .filter(
                state -> state.owner().equals(owner) && !slot.sharesTaskWith(state.slot().index()))
            .collect(Collectors.toList());
    decoded.removeIf(state -> state.owner().equals(owner));
    if (decoded.isEmpty()) {
      DECODED.remove();
    }
    return dropped;
  }
}
