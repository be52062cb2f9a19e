package io.cloudconnectors.bench;

import java.util.List;

/** What a service's module gives the harness, through {@link java.util.ServiceLoader}. */
public interface Suite {
  List<Race> races();
}
