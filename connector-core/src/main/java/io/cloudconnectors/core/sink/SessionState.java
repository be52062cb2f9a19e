package io.cloudconnectors.core.sink;

import java.util.Optional;

/**
 * What a connector's writers must know of their predecessors after a restore, such as the last
 * timestamp. Keys move between writers when the parallelism changes, so a writer may be given the
 * state of any other, or of several. Thread-safe.
 */
public interface SessionState {
  SessionState NONE =
      new SessionState() {
        @Override
        public byte[] snapshot() {
          return new byte[0];
        }

        @Override
        public Optional<String> restore(byte[] saved) {
          return Optional.empty();
        }
      };

  /** Checkpoints keep these bytes, so every later release must read them. */
  byte[] snapshot();

  /**
   * Takes in a snapshot, which is never empty.
   *
   * @return what would go wrong in a writer that did not get it, if anything would
   */
  Optional<String> restore(byte[] saved);
}
