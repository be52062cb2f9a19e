package io.cloudconnectors.core.sink;

/**
 * What a change would still do to its key, if the service applied it late. It is kept for as long
 * as that can happen, so it must be small.
 */
public interface LateEffect {
  /** The effect of a change that could undo any later one. */
  LateEffect UNDOES_ANY =
      new LateEffect() {
        @Override
        public boolean spares(Entry later) {
          return false;
        }

        @Override
        public LateEffect and(LateEffect other) {
          return this;
        }
      };

  /** Whether the key ends the same, whichever of this and the later entry is applied last. */
  boolean spares(Entry later);

  /** The effect of this and another change of the same key. */
  LateEffect and(LateEffect other);
}
