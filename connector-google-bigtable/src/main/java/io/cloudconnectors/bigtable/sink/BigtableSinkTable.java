package io.cloudconnectors.bigtable.sink;

import io.cloudconnectors.bigtable.client.TableClient;
import io.cloudconnectors.bigtable.client.TableDefinition;
import io.cloudconnectors.bigtable.codec.KeyPart;
import io.cloudconnectors.core.ConnectorException;
import io.cloudconnectors.core.sink.Changelog;
import io.cloudconnectors.core.sink.SinkSession;
import io.cloudconnectors.core.sink.SinkTable;
import io.cloudconnectors.core.sink.TableAdmin;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;

/** Where one upstream table's rows go in Bigtable. */
@RequiredArgsConstructor
final class BigtableSinkTable implements SinkTable {
  private static final long serialVersionUID = 1L;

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
          new Changelog(
              new MutationEncoder(settings, definition, System::currentTimeMillis),
              settings.ignoreDeletes()),
          new MutateRowsSender(client, settings.batchRows()),
          keyFieldsIfRecreated(),
          client::close);
    } catch (RuntimeException e) {
      client.close();
      throw e;
    }
  }

  private void checkFit(TableDefinition definition) {
    String remedy = ", or set schema_save_mode = CREATE_SCHEMA_WHEN_NOT_EXIST";
    if (definition.presence() == TableAdmin.Presence.MISSING) {
      throw ConnectorException.invalidJob(
          name() + " does not exist in " + settings.address().instance() + "; create it" + remedy);
    }
    Set<String> lacking = definition.lacking(settings.layout().families(definition));
    if (!lacking.isEmpty()) {
      throw ConnectorException.invalidJob(
          name()
              + " lacks the column families "
              + lacking
              + " and has "
              + definition.families()
              + "; mend column_family"
              + remedy);
    }
  }
}
