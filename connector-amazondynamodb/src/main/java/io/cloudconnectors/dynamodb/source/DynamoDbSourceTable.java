package io.cloudconnectors.dynamodb.source;

import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.sink.TableAdmin;
import io.cloudconnectors.core.source.SourceSession;
import io.cloudconnectors.core.source.SourceTable;
import io.cloudconnectors.core.source.Split;
import io.cloudconnectors.core.source.ValueLimits;
import io.cloudconnectors.core.value.TableHints;
import io.cloudconnectors.dynamodb.client.ScanPlan;
import io.cloudconnectors.dynamodb.client.Selection;
import io.cloudconnectors.dynamodb.client.TableAddress;
import io.cloudconnectors.dynamodb.client.TableClient;
import io.cloudconnectors.dynamodb.client.TableDefinition;
import io.cloudconnectors.dynamodb.codec.ItemReader;
import io.cloudconnectors.dynamodb.export.ExportOptions;
import io.cloudconnectors.dynamodb.export.ExportTable;
import io.cloudconnectors.dynamodb.stream.StreamTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import lombok.AccessLevel;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;

/** The plan for scanning or querying one table. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
final class DynamoDbSourceTable implements StreamTable.ItemTable {
  private static final long serialVersionUID = 1L;

  /** An item takes 400 KB, and up to six times as much as JSON text. */
  private static final ValueLimits LIMITS = new ValueLimits(4 << 20, ValueLimits.NANOSECONDS);

  @Getter private final CatalogTable produced;
  private final ItemLayout layout;
  private final ScanPlan scan;
  private final Segments segments;
  private final double unitsPerSecond;

  /** About how many items a scan looks at; 0 if that is unknown. */
  private final long items;

  static SourceTable plan(DynamoDbSourceSettings settings) {
    ExportOptions exports = settings.exports();
    if (exports != null && exports.bucket() == null && settings.start() == null) {
      return ExportPlanner.plan(settings, exports);
    }
    try (TableClient client = settings.address().open()) {
      TableDefinition definition = client.describe();
      if (definition.presence() == TableAdmin.Presence.MISSING) {
        throw ConnectorException.invalidJob(
            settings.address() + " does not exist; check the options table and region");
      }
      if (settings.start() == null) {
        return planItems(settings, client, definition.table());
      }
      TableDescription table = StreamTable.requireStream(settings.address(), definition.table());
      return StreamTable.plan(
          planItems(settings, client, table), client, table, settings.start(), settings.stream());
    }
  }

  private static StreamTable.ItemTable planItems(
      DynamoDbSourceSettings settings, TableClient client, @Nullable TableDescription table) {
    ExportOptions exports = settings.exports();
    if (exports == null) {
      return planScan(settings, client, table);
    }
    if (table == null) {
      throw settings.invalid(
          "exporting "
              + settings.address()
              + " needs dynamodb:DescribeTable; allow that for this role");
    }
    DynamoDbSourceTable items = planScan(settings, client, table);
    return new ExportTable(
        items,
        items.produced(),
        exports,
        TableClient.keyNames(table.keySchema()),
        Collections.emptyList(),
        table.tableArn(),
        table.tableId());
  }

  /** A plan that only says how items become rows. */
  static DynamoDbSourceTable ofItems(TableAddress address, ItemLayout layout) {
    ScanPlan none =
        ScanPlan.builder()
            .address(address)
            .keyNames(Collections.emptyList())
            .attributes(Collections.emptyList())
            .build();
    return new DynamoDbSourceTable(
        layout.produced(), layout, none, new Segments(null, 0), JobOptions.UNLIMITED, 0);
  }

  private static DynamoDbSourceTable planScan(
      DynamoDbSourceSettings settings, TableClient client, @Nullable TableDescription table) {
    Selection selection = settings.selection();
    ScanTarget target = ScanTarget.of(settings, client, table);
    double units = settings.capacity().readUnits(table, selection.index());
    ScanPlan whole =
        ScanPlan.builder()
            .address(settings.address())
            .keyNames(target.positionNames())
            .attributes(Collections.emptyList())
            .selection(selection)
            .localIndex(target.localIndex())
            .consistent(settings.consistent())
            .pageSize(settings.pageSize())
            .build();
    ItemLayout layout =
        ItemLayout.plan(
            settings,
            target,
            new ScanSample(settings, whole, new LimitedScan(client.wire(), units)));
    boolean scans =
        settings.exports() == null
            && (settings.start() == null || settings.start() == StreamTable.Start.SNAPSHOT);
    ScanPlan scan = scans ? ScanProjection.narrow(whole, layout, client.wire()) : whole;
    if (!selection.equals(Selection.ALL)) {
      // Only the service can tell whether it takes the expressions.
      settings
          .address()
          .retries()
          .call(
              "read " + settings.address(), () -> scan.atMost(1).fetch(client.wire(), 0, 1, null));
    }
    return new DynamoDbSourceTable(
        // A scan's last key does not say which of its attributes is the partition key.
        table == null
            ? layout.produced()
            : TableHints.withKey(layout.produced(), new ArrayList<>(target.keys().keySet())),
        layout,
        scan,
        new Segments(
            selection.isQuery() ? Integer.valueOf(1) : settings.segments(), target.bytes()),
        units,
        selection.isQuery() ? 0 : target.items());
  }

  @Override
  public ValueLimits limits() {
    return LIMITS;
  }

  @Override
  public String inferredSchema() {
    return layout.inferredSchema();
  }

  @Override
  public TableAddress address() {
    return scan.address();
  }

  @Override
  public ItemReader reader() {
    return layout.reader();
  }

  @Override
  public boolean readsOnly(List<String> attributes) {
    return !layout.attributes().isEmpty() && attributes.containsAll(layout.attributes());
  }

  @Override
  public String name() {
    return scan.address().toString();
  }

  @Override
  public List<Split> splits(int parallelism) {
    return segments.splits(parallelism);
  }

  @Override
  public long size(Split split) {
    return items > 0 && Segments.includes(split) ? Math.max(1, items / Segments.countOf(split)) : 0;
  }

  /** Only a stream and an export have a state. */
  @Override
  public void checkContinues(byte[] firstState) {
    if (firstState.length > 0) {
      throw ConnectorException.invalidJob(
          "The checkpoint is of a job that read the stream or an export of "
              + name()
              + "; restore it with the same read_mode, or start the job afresh");
    }
  }

  @Override
  public int concurrency() {
    return Segments.PER_READER;
  }

  @Override
  public SourceSession open() {
    TableClient client = scan.address().open();
    return new DynamoDbSourceSession(
        scan, reader(), new LimitedScan(client.wire(), unitsPerSecond), client);
  }
}
