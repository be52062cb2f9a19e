package io.cloudconnectors.core.value;

import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.Excerpt;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A MAP's keys as the names of an object's members, and back. */
public final class MapKeys {
  private MapKeys() {}

  public static String name(TextForm form, @Nullable Object key) {
    if (key == null) {
      throw new BadValueException("a map with a null key cannot be stored");
    }
    return form.format(key);
  }

  /** Adds a member, unless its name is another spelling of a key that is already there. */
  public static void put(
      Map<Object, @Nullable Object> map, TextForm form, String name, @Nullable Object value) {
    int size = map.size();
    map.put(form.parse(name), value);
    if (map.size() == size) {
      throw new BadValueException(
          "two members of the map are both the key " + Excerpt.quoted(name));
    }
  }
}
