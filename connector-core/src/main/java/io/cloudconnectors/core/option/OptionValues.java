package io.cloudconnectors.core.option;

import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.value.FieldType;
import io.cloudconnectors.core.value.Numbers;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Converts what the job's parser produced into an option's declared type. */
final class OptionValues {
  private OptionValues() {}

  /** SeaTunnel leaves {@code a.b = 1} as one key, where HOCON means {@code a { b = 1 }}. */
  static Map<String, Object> nested(Map<?, ?> block) {
    Map<String, Object> nested = new LinkedHashMap<>();
    block.forEach((key, value) -> {
      String[] path = key.toString().split("\\.", 2);
      Object member = path.length == 1 ? value : nested(Collections.singletonMap(path[1], value));
      if (member != null) {
        nested.merge(path[0], member, OptionValues::merged);
      }
    });
    return nested;
  }

  private static Object merged(Object earlier, Object later) {
    if (!(earlier instanceof Map && later instanceof Map)) {
      return later;
    }
    Map<Object, Object> both = new LinkedHashMap<>((Map<?, ?>) earlier);
    ((Map<?, ?>) later).forEach((key, value) -> both.merge(key, value, OptionValues::merged));
    return both;
  }

  static Object convert(Object value, Type type) {
    if (type instanceof ParameterizedType) {
      Type[] arguments = ((ParameterizedType) type).getActualTypeArguments();
      return arguments.length == 1 ? list(value, arguments[0]) : map(value, arguments[1]);
    }
    if (type.equals(Object.class)) {
      return value;
    }
    if (value instanceof Map || value instanceof List) {
      // The value is not shown: it may be a secret.
      throw new BadValueException("must be a single value, not a list or a block");
    }
    return scalar(value.toString().trim(), (Class<?>) type);
  }

  private static Object scalar(String text, Class<?> type) {
    if (type == String.class) {
      return text;
    }
    if (type == Boolean.class) {
      return oneOf(text, new Boolean[] {true, false});
    }
    if (type.isEnum()) {
      return oneOf(text, type.getEnumConstants());
    }
    try {
      if (type == Double.class) {
        return Numbers.toDouble(text);
      }
      if (type == Integer.class) {
        return (int) Numbers.toLong(text, FieldType.Kind.INT);
      }
      return Numbers.toLong(text, FieldType.Kind.BIGINT);
    } catch (BadValueException e) {
      throw new BadValueException("has the wrong form: " + e.getMessage());
    }
  }

  private static Object oneOf(String text, Object[] choices) {
    for (Object choice : choices) {
      if (JobOptions.fold(choice.toString()).equals(JobOptions.fold(text))) {
        return choice;
      }
    }
    throw new BadValueException(
        "must be one of " + Arrays.toString(choices) + ", not " + Excerpt.quoted(text));
  }

  /** Like SeaTunnel, this takes "a, b" for a list of two. */
  private static List<Object> list(Object value, Type element) {
    List<?> items;
    if (value instanceof List) {
      items = (List<?>) value;
    } else if (value instanceof String) {
      items = Arrays.asList(((String) value).split(",", -1));
    } else {
      items = Collections.singletonList(value);
    }
    List<Object> list = new ArrayList<>();
    for (Object item : items) {
      list.add(convert(present(item), element));
    }
    return list;
  }

  private static Map<String, Object> map(Object value, Type member) {
    if (!(value instanceof Map)) {
      throw new BadValueException("must be a block: { name = value }");
    }
    Map<String, Object> map = new LinkedHashMap<>();
    ((Map<?, ?>) value)
        .forEach((key, item) -> map.put(key.toString(), convert(present(item), member)));
    return map;
  }

  private static Object present(@Nullable Object item) {
    if (item == null) {
      throw new BadValueException("must not hold a null");
    }
    return item;
  }
}
