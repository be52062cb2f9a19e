package io.cloudconnectors.core.option;

import java.io.Serializable;
import lombok.EqualsAndHashCode;
import lombok.RequiredArgsConstructor;

/** A credential. It cannot reach a log or a message by way of {@code toString}. */
@RequiredArgsConstructor
@EqualsAndHashCode
public final class Secret implements Serializable {
  private static final long serialVersionUID = 1L;

  private final String value;

  public String reveal() {
    return value;
  }

  @Override
  public String toString() {
    return "<secret>";
  }
}
