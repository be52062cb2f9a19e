package io.cloudconnectors.bigtable.sink;

import io.cloudconnectors.bigtable.client.TableClient;
import io.cloudconnectors.bigtable.client.TableDefinition;
import io.cloudconnectors.bigtable.codec.KeyPart;
import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.core.sink.Encoder;
import io.cloudconnectors.core.sink.SessionState;
import io.cloudconnectors.core.sink.SinkSession;
import io.cloudconnectors.core.sink.SinkSettings;
import io.cloudconnectors.core.sink.SinkTable;
import io.cloudconnectors.core.sink.TableAdmin;
import java.time.Clock;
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

  @SuppressWarnings("serial") // The JDK's clocks are serializable.
  private final Clock clock;

  @Override
  public String name() {
    return settings.address().name();
  }

  @Override
  public RetryPolicy retries() {
    return settings.address().retries();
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
    VersionColumn version = settings.version();
    if (version != null) {
      // The worker's zone may differ from that of the machine that planned the job.
      version.zone().requireKnown(name(), version.field());
    }
    TableClient client = settings.address().open();
    try {
      TableDefinition definition = client.describe();
      definition.requireTable(settings.address(), "create it" + OR_CREATE);
      definition.requireFamilies(
          settings.address(), settings.families(definition), "mend column_family" + OR_CREATE);
      CellClock time = new CellClock(clock::millis);
      return new SinkSession(
          encoder(client, definition, time),
          settings.ignoreDeletes()
              ? SinkSession.ChangelogMode.UPSERT_ONLY
              : SinkSession.ChangelogMode.APPLY,
          new MutateRowsSender(client, settings.batchRows()),
          settings.cells() == null && settings.version() == null ? time : SessionState.NONE,
          keyFieldsIfRecreated(),
          client::close);
    } catch (RuntimeException e) {
      client.close();
      throw e;
    }
  }

  private Encoder encoder(TableClient client, TableDefinition definition, CellClock time) {
    CellLayout cells = settings.cells();
    if (cells != null) {
      return new CellEncoder(
          settings, cells, definition, time, family -> provide(family, client, definition));
    }
    return new MutationEncoder(settings, definition, time);
  }

  /** Cells name their families only as they come, so the save mode is applied then. */
  private void provide(String family, TableClient client, TableDefinition definition) {
    Set<String> wanted = Collections.singleton(family);
    SinkSettings.SchemaMode mode = settings.pipeline().schemaMode();
    if (mode == SinkSettings.SchemaMode.IGNORE
        || mode == SinkSettings.SchemaMode.ERROR_WHEN_SCHEMA_NOT_EXIST) {
      definition.requireFamilies(settings.address(), wanted, "add them" + OR_CREATE);
    }
    definition.lacking(wanted).forEach(new BigtableAdmin(settings, client)::addFamily);
  }
}
