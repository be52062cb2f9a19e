package io.cloudconnectors.bigtable.sink;

import io.cloudconnectors.bigtable.client.TableClient;
import io.cloudconnectors.bigtable.client.TableDefinition;
import io.cloudconnectors.bigtable.codec.KeyPart;
import io.cloudconnectors.core.ConnectorException;
import io.cloudconnectors.core.sink.Changelog;
import io.cloudconnectors.core.sink.Encoder;
import io.cloudconnectors.core.sink.SinkSession;
import io.cloudconnectors.core.sink.SinkSettings;
import io.cloudconnectors.core.sink.SinkTable;
import io.cloudconnectors.core.sink.TableAdmin;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;

/** Where one upstream table's rows go in Bigtable. */
@RequiredArgsConstructor
final class BigtableSinkTable implements SinkTable {
  private static final long serialVersionUID = 1L;
  private static final String OR_CREATE =
      ", or set schema_save_mode = CREATE_SCHEMA_WHEN_NOT_EXIST";

  private final BigtableSinkSettings settings;

  @Override
  public String name() {
    return settings.address().name();
  }

  @Override
  public TableAdmin administer() {
    return new BigtableAdmin(settings, settings.address().open());
  }

  @Override
  public List<Integer> keyFieldsIfRecreated() {
    return settings.key().stream().map(KeyPart::index).collect(Collectors.toList());
  }

  @Override
  public SinkSession open() {
    TableClient client = settings.address().open();
    try {
      TableDefinition definition = client.describe();
      checkFit(definition);
      return new SinkSession(
          encoder(client, definition),
          new MutateRowsSender(client, settings.batchRows()),
          keyFieldsIfRecreated(),
          client::close);
    } catch (RuntimeException e) {
      client.close();
      throw e;
    }
  }

  private Encoder encoder(TableClient client, TableDefinition definition) {
    CellLayout cells = settings.cells();
    if (cells != null) {
      return new CellEncoder(
          settings, cells, definition, family -> provide(family, client, definition));
    }
    return new Changelog(
        new MutationEncoder(settings, definition, System::currentTimeMillis),
        settings.ignoreDeletes());
  }

  /** Cells name their families only as they come, so the save mode is applied then. */
  private void provide(String family, TableClient client, TableDefinition definition) {
    Set<String> lacking = definition.lacking(Collections.singleton(family));
    SinkSettings.SchemaMode mode = settings.pipeline().schemaMode();
    if (mode == SinkSettings.SchemaMode.IGNORE
        || mode == SinkSettings.SchemaMode.ERROR_WHEN_SCHEMA_NOT_EXIST) {
      requireNone(lacking, definition, "add them");
    }
    lacking.forEach(new BigtableAdmin(settings, client)::addFamily);
  }

  private void checkFit(TableDefinition definition) {
    if (definition.presence() == TableAdmin.Presence.MISSING) {
      throw ConnectorException.invalidJob(
          name()
              + " does not exist in "
              + settings.address().instance()
              + "; create it"
              + OR_CREATE);
    }
    requireNone(
        definition.lacking(settings.families(definition)), definition, "mend column_family");
  }

  private void requireNone(Set<String> lacking, TableDefinition definition, String remedy) {
    if (!lacking.isEmpty()) {
      throw ConnectorException.invalidJob(
          name()
              + " lacks the column families "
              + lacking
              + " and has "
              + definition.families()
              + "; "
              + remedy
              + OR_CREATE);
    }
  }
}
