package io.cloudconnectors.core.engine;

import java.lang.reflect.Field;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads what engines keep to themselves. A step that a version lacks gives null, as do all after
 * it.
 */
final class Internals {
  private Internals() {}

  /** Follows fields by their names, which may be private and inherited. */
  static @Nullable Object field(@Nullable Object start, String... path) {
    Object found = start;
    for (String name : path) {
      found = fieldWhere(found, field -> field.getName().equals(name));
    }
    return found;
  }

  static @Nullable Object fieldWhere(@Nullable Object owner, Predicate<Field> wanted) {
    for (Class<?> type = owner == null ? null : owner.getClass();
        type != null;
        type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (wanted.test(field)) {
          try {
            field.setAccessible(true);
            return field.get(owner);
          } catch (IllegalAccessException e) {
            return null;
          }
        }
      }
    }
    return null;
  }

  /** Follows public methods that take no arguments. */
  static @Nullable Object call(@Nullable Object start, String... getters) {
    Object found = start;
    try {
      for (String getter : getters) {
        found = found == null ? null : found.getClass().getMethod(getter).invoke(found);
      }
      return found;
    } catch (ReflectiveOperationException e) {
      return null;
    }
  }

  /** The elements of a collection, or the values of a map; none for anything else. */
  static Collection<?> each(@Nullable Object container) {
    if (container instanceof Map) {
      return ((Map<?, ?>) container).values();
    }
    return container instanceof Collection ? (Collection<?>) container : Collections.emptyList();
  }
}
