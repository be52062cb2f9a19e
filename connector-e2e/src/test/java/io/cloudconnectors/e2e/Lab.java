package io.cloudconnectors.e2e;

import io.cloudconnectors.core.standin.Faults;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.params.provider.Arguments;

/** The services and homes that all engine tests share. Their processes end with this one. */
final class Lab implements AfterEachCallback {
  static final String ENGINES = "io.cloudconnectors.e2e.Lab#engines";
  static final String ENGINES_AND_SERVICES = "io.cloudconnectors.e2e.Lab#enginesAndServices";
  static final LocalServices SERVICES = start();

  private static final Map<Engine, Home> HOMES = new EnumMap<>(Engine.class);
  private static final AtomicInteger TABLES = new AtomicInteger();

  private static LocalServices start() {
    try {
      return Boolean.getBoolean("containers")
          ? new LocalServices(Containers::setUp)
          : new LocalServices();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The profile {@code all-engines} widens this to all of them. */
  static List<Engine> engines() {
    return Boolean.getBoolean("all.engines")
        ? List.of(Engine.values())
        : List.of(Engine.ZETA_2_3_8, Engine.ZETA_2_3_13);
  }

  static Stream<Arguments> enginesAndServices() {
    return engines().stream()
        .flatMap(
            engine -> Stream.of(Service.values()).map(service -> Arguments.of(engine, service)));
  }

  /** A home with every connector's jar in it. */
  static Home home(Engine engine) throws IOException {
    if (!HOMES.containsKey(engine)) {
      HOMES.put(engine, Home.assemble(engine, Plugin.all()));
    }
    return HOMES.get(engine);
  }

  /** A table's name that no other test has. */
  static String newTable(String stem) {
    return stem + TABLES.incrementAndGet();
  }

  @Override
  public void afterEach(ExtensionContext context) {
    for (Service service : Service.values()) {
      SERVICES.get(service).inject(Faults.NONE);
    }
  }
}
