package io.cloudconnectors.bigtable.sink;

import com.google.bigtable.admin.v2.ColumnFamily;
import io.cloudconnectors.bigtable.client.TableClient;
import io.cloudconnectors.bigtable.client.TableDefinition;
import io.cloudconnectors.bigtable.codec.KeyPart;
import io.cloudconnectors.core.concurrent.Shared;
import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.sink.Encoder;
import io.cloudconnectors.core.sink.SessionState;
import io.cloudconnectors.core.sink.SinkSession;
import io.cloudconnectors.core.sink.SinkTable;
import io.cloudconnectors.core.sink.TableAdmin;
import io.cloudconnectors.core.sink.Upstream;
import java.time.Clock;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;

/** Where one upstream table's rows go in Bigtable. */
@RequiredArgsConstructor
final class BigtableSinkTable implements SinkTable {
  private static final long serialVersionUID = 1L;
  static final String OR_CREATE = ", or set schema_save_mode = CREATE_SCHEMA_WHEN_NOT_EXIST";

  /** All writers of this sink have the same. */
  private final UUID id = UUID.randomUUID();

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
  public SinkTable replanned(JobOptions options, Upstream upstream) {
    return new BigtableSinkTable(
        BigtableSinkSettings.from(options, upstream, settings.address()), clock);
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
    Shared<UUID, SharedDefinition>.Lease shared = SharedDefinition.lease(id);
    Runnable close =
        () -> {
          shared.close();
          client.close();
        };
    try {
      TableDefinition definition = shared.get().get(client);
      definition.requireTable(settings.address(), "create it" + OR_CREATE);
      definition.requireFamilies(
          settings.address(), settings.families(definition), "mend column_family" + OR_CREATE);
      settings.refuseAggregates(definition);
      CellClock time = new CellClock(clock::millis);
      return new SinkSession(
          encoder(definition, time, family -> shared.get().provide(family, settings, client)),
          settings.ignoreDeletes()
              ? SinkSession.ChangelogMode.UPSERT_ONLY
              : SinkSession.ChangelogMode.APPLY,
          new MutateRowsSender(client, settings.batchRows(), definition.isKnown()),
          settings.cells() == null && settings.version() == null ? time : SessionState.NONE,
          keyFieldsIfRecreated(),
          close);
    } catch (RuntimeException e) {
      close.run();
      throw e;
    }
  }

  private Encoder encoder(
      TableDefinition definition, CellClock time, Function<String, ColumnFamily> provideFamily) {
    CellLayout cells = settings.cells();
    if (cells != null) {
      return new CellEncoder(settings, cells, definition, time, provideFamily);
    }
    return new MutationEncoder(settings, definition, time);
  }
}
