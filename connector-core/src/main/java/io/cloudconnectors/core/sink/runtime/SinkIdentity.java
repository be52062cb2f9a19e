package io.cloudconnectors.core.sink.runtime;

import java.io.Serializable;
import java.util.Map;
import java.util.ServiceLoader;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.configuration.ReadonlyConfig;
import org.apache.seatunnel.api.table.catalog.Catalog;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.factory.CatalogFactory;
import org.apache.seatunnel.api.table.factory.Factory;

/** What a sink tells an engine about itself. */
@RequiredArgsConstructor
@SuppressWarnings(
    "serial") // The engine's parser makes only the JDK's collections, which are serializable.
final class SinkIdentity implements Serializable {
  private static final long serialVersionUID = 1L;

  @Getter private final String plugin;

  /** The options that the connector's catalog takes. */
  private final Map<String, Object> connection;

  @Getter private final CatalogTable written;

  Catalog catalog() {
    for (Factory factory : ServiceLoader.load(Factory.class, getClass().getClassLoader())) {
      if (factory instanceof CatalogFactory && factory.factoryIdentifier().equals(plugin)) {
        return ((CatalogFactory) factory).createCatalog(plugin, ReadonlyConfig.fromMap(connection));
      }
    }
    throw new IllegalStateException(plugin + " has no catalog");
  }
}
