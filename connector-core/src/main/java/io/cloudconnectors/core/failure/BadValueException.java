package io.cloudconnectors.core.failure;

/**
 * A value that cannot be converted exactly. A codec knows only the cause; the field's name is added
 * on the way out, and table and key by {@link ConnectorException#badRow}.
 */
public final class BadValueException extends RuntimeException {
  private static final long serialVersionUID = 1L;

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
}
