package io.cloudconnectors.e2e;

import io.cloudconnectors.core.standin.StandIn;
import java.io.IOException;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;

/** The stand-ins of all the services, running. */
public final class LocalServices implements AutoCloseable {
  private final Map<Service, StandIn> standIns = new EnumMap<>(Service.class);

  public LocalServices() throws IOException {
    this((service, jvm) -> {});
  }

  /** Lets the caller adjust each stand-in's JVM before it starts. */
  public LocalServices(BiConsumer<Service, Jvm> setUp) throws IOException {
    for (Service service : Service.values()) {
      standIns.put(service, StandInProcess.start(service, setUp));
    }
  }

  public StandIn get(Service service) {
    return Objects.requireNonNull(standIns.get(service));
  }

  /** The variables under which a job that names no address or credentials uses these services. */
  public Map<String, String> environment() {
    Map<String, String> environment = new HashMap<>();
    for (Service service : Service.values()) {
      Map<String, Object> connection = get(service).connection();
      service
          .variables()
          .forEach((variable, option) ->
              environment.put(
                  variable, Objects.requireNonNull(connection.get(option), option).toString()));
    }
    return environment;
  }

  @Override
  public void close() {
    standIns.values().forEach(StandIn::close);
  }
}
