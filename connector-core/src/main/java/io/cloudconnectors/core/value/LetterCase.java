package io.cloudconnectors.core.value;

import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.Excerpt;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds a field whose name differs from a stored one in letter case alone. Where names are
 * case-sensitive, such a field would be null in every row.
 */
public final class LetterCase {
  private final Map<String, Integer> indexes = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final List<String> names;

  public LetterCase(List<String> names) {
    this.names = names;
    for (int i = 0; i < names.size(); i++) {
      indexes.put(names.get(i), i);
    }
  }

  /** Whether a stored name that no field has is that of one in another letter case. */
  public boolean resemblesField(String stored) {
    return indexes.containsKey(stored);
  }

  /** Fails if that field has found no value under its own name. */
  public void requireOwnValue(String stored, @Nullable Object[] values) {
    Integer index = indexes.get(stored);
    if (index != null && values[index] == null) {
      throw mismatch(stored).in(names.get(index));
    }
  }

  /** The fault of a field that has no value, where one is stored under this name. */
  public static BadValueException mismatch(String stored) {
    return new BadValueException(
        "the stored name is "
            + Excerpt.quoted(stored)
            + ", and names are case-sensitive; spell it so in the schema");
  }
}
