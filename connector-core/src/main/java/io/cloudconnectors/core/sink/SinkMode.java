package io.cloudconnectors.core.sink;

import java.util.Locale;

/** What a sink does with its rows. Checkpoints keep these by their names. */
public enum SinkMode {
  WRITE,
  DRY_RUN,
  VERIFY,
  REPAIR;

  public boolean changesTheTable() {
    return this == WRITE || this == REPAIR;
  }

  public boolean compares() {
    return this == VERIFY || this == REPAIR;
  }

  /** As a job spells it. */
  public String spelling() {
    return name().toLowerCase(Locale.ROOT);
  }
}
