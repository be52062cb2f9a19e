package io.cloudconnectors.core.sink;

import lombok.AccessLevel;
import lombok.AllArgsConstructor;
import lombok.Value;

/** What became of an entry that was sent. A reason is the service's own code and words. */
@Value
@AllArgsConstructor(access = AccessLevel.PRIVATE)
public class Outcome {
  public static final Outcome STORED = new Outcome(Kind.STORED, "");

  enum Kind {
    STORED,
    THROTTLED,
    POSTPONED,
    RETRY,
    REJECTED,
    SUSPECT
  }

  Kind kind;
  String reason;

  /** The service is at its capacity. Slows the sink down, and uses up no retry. */
  public static Outcome throttled(String reason) {
    return new Outcome(Kind.THROTTLED, reason);
  }

  /** Not taken for now, as when a shard has moved or no connection opens. Uses up no retry. */
  public static Outcome postponed(String reason) {
    return new Outcome(Kind.POSTPONED, reason);
  }

  /** A passing error, after which the entry may or may not be stored. Uses up a retry. */
  public static Outcome retry(String reason) {
    return new Outcome(Kind.RETRY, reason);
  }

  /** The service will never take this entry, because of what it holds. */
  public static Outcome rejected(String reason) {
    return new Outcome(Kind.REJECTED, reason);
  }

  /** The request was rejected for what some entry holds. Smaller batches then find which. */
  public static Outcome suspect(String reason) {
    return new Outcome(Kind.SUSPECT, reason);
  }
}
