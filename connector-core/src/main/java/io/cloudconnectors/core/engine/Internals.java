package io.cloudconnectors.core.engine;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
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

  /** Calls the public method of this name that takes so many arguments. */
  static @Nullable Object invoke(@Nullable Object owner, String name, Object... arguments) {
    for (Method method : owner == null ? new Method[0] : owner.getClass().getMethods()) {
      if (method.getName().equals(name) && method.getParameterCount() == arguments.length) {
        try {
          return method.invoke(owner, arguments);
        } catch (ReflectiveOperationException e) {
          throw new LinkageError("The engine's " + name + " failed", e);
        }
      }
    }
    return null;
  }

  /** Sets a field that the owner's own class declares. */
  static void set(@Nullable Object owner, String name, Object value) {
    try {
      Field field = Objects.requireNonNull(owner).getClass().getDeclaredField(name);
      field.setAccessible(true);
      field.set(owner, value);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This engine has no " + name, e);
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
