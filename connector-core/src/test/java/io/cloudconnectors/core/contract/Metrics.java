package io.cloudconnectors.core.contract;

import org.apache.seatunnel.api.common.metrics.AbstractMetricsContext;

/** An engine's metrics, of which a test can read the counters. */
final class Metrics extends AbstractMetricsContext {
  long get(String name) {
    return counter(name).getCount();
  }
}
