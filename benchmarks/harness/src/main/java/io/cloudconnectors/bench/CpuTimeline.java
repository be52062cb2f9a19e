package io.cloudconnectors.bench;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Samples of a process's CPU time, from which that of any stretch of its life is read later. */
final class CpuTimeline {
  private final NavigableMap<Long, Long> nanosAtMillis = new TreeMap<>();

  void sample(ProcessHandle process) {
    process
        .info()
        .totalCpuDuration()
        .ifPresent(cpu -> nanosAtMillis.put(System.currentTimeMillis(), cpu.toNanos()));
  }

  double nanosBetween(long fromMillis, long toMillis) {
    return nanosAt(toMillis) - nanosAt(fromMillis);
  }

  private double nanosAt(long millis) {
    Map.Entry<Long, Long> before = nanosAtMillis.floorEntry(millis);
    Map.Entry<Long, Long> after = nanosAtMillis.higherEntry(millis);
    if (before == null) {
      return 0;
    }
    if (after == null) {
      return before.getValue();
    }
    double part = (double) (millis - before.getKey()) / (after.getKey() - before.getKey());
    return before.getValue() + part * (after.getValue() - before.getValue());
  }
}
