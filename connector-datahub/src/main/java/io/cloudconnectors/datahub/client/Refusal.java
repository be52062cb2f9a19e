package io.cloudconnectors.datahub.client;

import java.io.IOException;
import java.util.Arrays;

/** An error reply that repeating the same call would not mend. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String code;

  /** The message has the service's code, words and request id. */
  public Refusal(String code, String message) {
    super(message, null, false, false);
    this.code = code;
  }

  /** One that we find ourselves, and for which the service has no code. */
  public Refusal(String message) {
    this("", message);
  }

  /** For where the caller knows that another attempt may succeed after all. */
  public IOException asPassing() {
    return new IOException(toString(), this);
  }

  public boolean is(String... codes) {
    return Arrays.stream(codes).anyMatch(code::equalsIgnoreCase);
  }

  @Override
  @SuppressWarnings("OverrideThrowableToString") // Core quotes this in the job's one-line error.
  public String toString() {
    return String.valueOf(getMessage());
  }
}
