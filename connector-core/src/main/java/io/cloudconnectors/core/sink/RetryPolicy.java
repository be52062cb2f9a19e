package io.cloudconnectors.core.sink;

import io.cloudconnectors.core.Backoff;
import java.io.Serializable;
import lombok.Value;

/** How often and how patiently an entry is sent again after {@link Outcome#retry}. */
@Value
public class RetryPolicy implements Serializable {
  private static final long serialVersionUID = 1L;

  int maxRetries;

  /** The option that bounds the retries, for the message. */
  String option;

  Backoff backoff;
}
