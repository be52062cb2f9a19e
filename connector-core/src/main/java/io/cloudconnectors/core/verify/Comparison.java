package io.cloudconnectors.core.verify;

import java.util.Collections;
import java.util.List;
import lombok.Value;
import org.jspecify.annotations.Nullable;

/** How what an entry would leave in a table compares with what is there. */
@Value
public class Comparison {
  /** Which of the two counts, where that is not simply the one written last. */
  public enum Precedence {
    NONE,
    /** The table holds a newer version, or the job never overwrites. */
    STORED,
    /** The table holds an older version. */
    ENTRY
  }

  /** One value that differs. Both sides are JSON text, and null where there is no value. */
  @Value
  public static class Difference {
    /** It is null if the difference is a whole row. */
    @Nullable String field;

    @Nullable String expected;
    @Nullable String found;
  }

  /** These bytes are equal exactly for entries about the same stored row. */
  byte[] identity;

  /** Whether the entry would leave the row in the table; not so for a delete. */
  boolean expected;

  boolean present;
  Precedence precedence;

  /** The row's key as JSON text; empty if nothing differs. */
  String key;

  List<Difference> differences;

  public static Comparison equal(byte[] identity, boolean expected, boolean present) {
    return new Comparison(
        identity, expected, present, Precedence.NONE, "", Collections.emptyList());
  }
}
