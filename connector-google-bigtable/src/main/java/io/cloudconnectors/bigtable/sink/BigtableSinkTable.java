package io.cloudconnectors.bigtable.sink;

import com.google.bigtable.admin.v2.ColumnFamily;
import io.cloudconnectors.bigtable.client.TableClient;
import io.cloudconnectors.bigtable.client.TableDefinition;
import io.cloudconnectors.bigtable.codec.KeyPart;
import io.cloudconnectors.bigtable.source.StoredKeys;
import io.cloudconnectors.core.concurrent.Shared;
import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.sink.Encoder;
import io.cloudconnectors.core.sink.Rehearsal;
import io.cloudconnectors.core.sink.SessionState;
import io.cloudconnectors.core.sink.SinkSession;
import io.cloudconnectors.core.sink.SinkTable;
import io.cloudconnectors.core.sink.TableAdmin;
import io.cloudconnectors.core.sink.Upstream;
import io.cloudconnectors.core.verify.KeyScan;
import io.cloudconnectors.core.verify.Lookup;
import io.cloudconnectors.core.verify.VerifiableTable;
import java.time.Clock;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;

/** Where one upstream table's rows go in Bigtable. */
@RequiredArgsConstructor
final class BigtableSinkTable implements VerifiableTable {
  private static final long serialVersionUID = 1L;
  static final String OR_CREATE = ", or set schema_save_mode = CREATE_SCHEMA_WHEN_NOT_EXIST";

  /** What Google gives for one SSD node, with rows of 1 KB. */
  private static final int NODE_KILOBYTES_PER_SECOND = 14_000;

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

    TableClient client = settings.address().open();
    Shared<UUID, SharedDefinition>.Lease shared = SharedDefinition.lease(id);
    Runnable close =
        () -> {
          shared.close();
          client.close();
        };
    try {
      TableDefinition definition = shared.get().get(client);
      checkFit(definition);
      CellClock time = new CellClock(clock::millis);
      return new SinkSession(
          encoder(definition, time, family -> shared.get().provide(family, settings, client)),
          changelog(),
          new MutateRowsSender(client, settings.batchRows(), definition.isKnown()),
          settings.cells() == null && settings.version() == null ? time : SessionState.NONE,
          keyFieldsIfRecreated(),
          close);
    } catch (RuntimeException e) {
      close.run();
      throw e;
    }
  }

  private void checkFit(TableDefinition definition) {
    VersionColumn version = settings.version();
    if (version != null) {
      // The worker's zone may differ from that of the machine that planned the job.
      version.zone().requireKnown(name(), version.field());
    }
    definition.requireTable(settings.address(), "create it" + OR_CREATE);
    definition.requireFamilies(
        settings.address(), settings.families(definition), "mend column_family" + OR_CREATE);
    settings.refuseAggregates(definition);
  }

  private SinkSession.ChangelogMode changelog() {
    return settings.ignoreDeletes()
        ? SinkSession.ChangelogMode.UPSERT_ONLY
        : SinkSession.ChangelogMode.APPLY;
  }

  @Override
  public Rehearsal rehearse(boolean asNew) {
    TableDefinition present;
    try (TableClient client = settings.address().open()) {
      present = client.describe();
    }
    TableDefinition planned = BigtableAdmin.planned(settings, present, asNew);
    checkFit(planned);
    Set<String> added = asNew ? planned.families() : present.lacking(planned.families());
    return Rehearsal.builder()
        .encoder(
            encoder(
                planned, new CellClock(clock::millis), family -> plannedFamily(family, planned)))
        .changelog(changelog())
        .keyFields(keyFieldsIfRecreated())
        .additions(
            added.isEmpty()
                ? (asNew ? "the column families that its cells name" : "")
                : "the column families " + added)
        .cost(entry -> 1 + entry.bytes().length / 1024)
        .costUnit("")
        .costPerSecond(NODE_KILOBYTES_PER_SECOND)
        .capacity("what one SSD node takes, or as much less as the cluster has more")
        .build();
  }

  private ColumnFamily plannedFamily(String family, TableDefinition planned) {
    if (!settings.pipeline().mayCreate()) {
      planned.requireFamilies(
          settings.address(), Collections.singleton(family), "add them" + OR_CREATE);
    }
    return settings.newFamilies().inEffect(family, planned);
  }

  @Override
  public Lookup openLookup() {
    StoredRow.Match ofRows =
        settings.version() == null ? StoredRow.Match.VALUE : StoredRow.Match.VERSION;
    return new RowLookup(
        settings.address().open(), settings.cells() == null ? ofRows : StoredRow.Match.CELL);
  }

  @Override
  public KeyScan storedKeys() {
    return new StoredKeys(settings.address(), settings.cells() != null);
  }

  @Override
  public String subject() {
    return settings.cells() == null ? "row" : "cell";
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
