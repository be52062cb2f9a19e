package io.cloudconnectors.bench;

import java.util.List;

/** What a service's module gives the harness, through {@link java.util.ServiceLoader}. */
public interface Suite {
  /** The first is the write, and ours is the first contender in each. */
  List<Race> races();
}
