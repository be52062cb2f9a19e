package io.cloudconnectors.dynamodb.source;

import io.cloudconnectors.core.ConnectorException;
import io.cloudconnectors.core.Patience;
import io.cloudconnectors.core.TableHints;
import io.cloudconnectors.core.sink.TableAdmin;
import io.cloudconnectors.core.source.Cursor;
import io.cloudconnectors.core.source.SourceSession;
import io.cloudconnectors.core.source.SourceTable;
import io.cloudconnectors.core.source.Split;
import io.cloudconnectors.dynamodb.client.ScanPlan;
import io.cloudconnectors.dynamodb.client.Selection;
import io.cloudconnectors.dynamodb.client.TableAddress;
import io.cloudconnectors.dynamodb.client.TableControl;
import io.cloudconnectors.dynamodb.codec.ItemReader;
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

  @Getter private final CatalogTable produced;
  private final ItemLayout layout;
  private final ScanPlan scan;
  private final Segments segments;
  private final double unitsPerSecond;

  static SourceTable plan(DynamoDbSourceSettings settings) {
    try (TableControl control = new TableControl(settings.address())) {
      TableControl.Description description = control.describe();
      if (description.presence() == TableAdmin.Presence.MISSING) {
        throw ConnectorException.invalidJob(
            settings.address() + " does not exist; check the options table and region");
      }
      if (settings.start() == null) {
        return scan(settings, control, description.table());
      }
      TableDescription table = StreamTable.requireStream(settings.address(), description.table());
      return StreamTable.plan(
          scan(settings, control, table),
          control,
          table,
          settings.start(),
          settings.timeoutMillis());
    }
  }

  private static DynamoDbSourceTable scan(
      DynamoDbSourceSettings settings, TableControl control, @Nullable TableDescription table) {
    Selection selection = settings.selection();
    ScanTarget target = ScanTarget.of(settings, control, table);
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
            settings, target, new Sample(settings, whole, control.wire(), new ScanPace(units)));
    ScanPlan scan = whole.withAttributes(layout.attributes());
    if (!selection.equals(Selection.ALL)) {
      // Only the service can tell whether it takes the expressions.
      new Patience("read " + settings.address(), settings.timeoutMillis())
          .call(() -> scan.atMost(1).fetch(control.wire(), 0, 1, null));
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
        units);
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
  public int concurrency() {
    return Segments.PER_READER;
  }

  @Override
  public SourceSession open() {
    ItemReader reader = reader();
    ScanPace pace = new ScanPace(unitsPerSecond);
    TableControl control = new TableControl(scan.address());
    return new SourceSession() {
      @Override
      public Cursor cursor(Split split) {
        if (!Segments.includes(split)
            || (scan.selection().isQuery() && Segments.countOf(split) > 1)) {
          throw ConnectorException.invalidJob(
              "The checkpoint is of a job that read "
                  + name()
                  + " in another way; restore it with the same read_mode and key_condition_expression, or start the job afresh");
        }
        return new ScanCursor(control.wire(), scan, reader, pace, split);
      }

      @Override
      public void close() {
        control.close();
      }
    };
  }
}
