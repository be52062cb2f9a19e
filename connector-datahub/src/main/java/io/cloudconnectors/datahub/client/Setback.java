package io.cloudconnectors.datahub.client;

import java.io.IOException;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/** A failed call that may succeed later. */
public final class Setback extends IOException {
  private static final long serialVersionUID = 1L;

  /** What became of the request. */
  public enum Kind {
    THROTTLED,
    /** No server was there to take it. */
    UNREACHABLE,
    /** It may or may not have been applied. */
    FAILED
  }

  @Getter private final Kind kind;

  Setback(Kind kind, String reason, @Nullable Throwable cause) {
    super(reason, cause);
    this.kind = kind;
  }
}
