package io.cloudconnectors.core.failure;

import java.util.regex.Pattern;

/**
 * A value that cannot be converted exactly. A codec knows only the cause; the field's name is added
 * on the way out, and table and key by {@link ConnectorException#badRow}.
 */
public final class BadValueException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private static final Pattern VALUE = Pattern.compile("\".*\"|[-+]?\\d(?:[\\w.:+-]*\\w)?");

  private final String path;
  private final String reason;

  public BadValueException(String reason) {
    this("", reason);
  }

  private BadValueException(String path, String reason) {
    super(path.isEmpty() ? reason : "field " + path + ": " + reason, null, false, false);
    this.path = path;
    this.reason = reason;
  }

  /** The same fault, seen from the row or map that holds the value under this name. */
  public BadValueException in(String name) {
    return under(Excerpt.of(name));
  }

  /** The same fault, seen from the array that holds the value at this index. */
  public BadValueException at(int index) {
    return under("[" + index + "]");
  }

  private BadValueException under(String step) {
    return new BadValueException(
        path.isEmpty() || path.startsWith("[") ? step + path : step + "." + path, reason);
  }

  /** The row's own field and the reason, without what differs from one value to the next. */
  String kind() {
    return path.split("[.\\[]", 2)[0] + ": " + withoutValues(reason);
  }

  static String withoutValues(String reason) {
    return VALUE.matcher(reason).replaceAll("_");
  }
}
