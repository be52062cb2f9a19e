package io.cloudconnectors.bench;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** A value that is made when it is first asked for. Thread-safe. */
public final class Lazy {
  private Lazy() {}

  public static <T> Supplier<T> of(Supplier<T> maker) {
    Map<Boolean, T> made = new ConcurrentHashMap<>();
    return () -> made.computeIfAbsent(true, first -> maker.get());
  }
}
