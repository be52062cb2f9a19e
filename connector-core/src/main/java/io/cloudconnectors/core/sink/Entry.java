package io.cloudconnectors.core.sink;

import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** One change, encoded once into the bytes that the service takes. A connector may subclass it. */
@Getter
@RequiredArgsConstructor
public class Entry {
  /**
   * Entries with equal keys reach the service in order, and null asks for no order. Messages show
   * the key's {@code toString}.
   */
  private final @Nullable Object key;

  private final byte[] bytes;

  /** What the entry counts against {@link BatchLimits#mutations}, and its likely cost in units. */
  private final int mutations;

  /** Whether it leaves no trace of earlier entries of its key, so that those need not be sent. */
  private final boolean supersedes;

  /** Whether the next entry has the same key, and is to be stored in one step with this one. */
  public boolean continues() {
    return false;
  }

  /** A service that orders changes by their versions can let most later ones go without a wait. */
  public LateEffect lateEffect() {
    return LateEffect.UNDOES_ANY;
  }
}
