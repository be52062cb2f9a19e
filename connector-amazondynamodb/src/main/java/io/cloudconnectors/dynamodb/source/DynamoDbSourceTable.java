package io.cloudconnectors.dynamodb.source;

import io.cloudconnectors.core.ConnectorException;
import io.cloudconnectors.core.TableHints;
import io.cloudconnectors.core.sink.TableAdmin;
import io.cloudconnectors.core.source.Cursor;
import io.cloudconnectors.core.source.SourceSession;
import io.cloudconnectors.core.source.SourceTable;
import io.cloudconnectors.core.source.Split;
import io.cloudconnectors.core.value.FieldType;
import io.cloudconnectors.dynamodb.client.ScanPlan;
import io.cloudconnectors.dynamodb.client.TableAddress;
import io.cloudconnectors.dynamodb.client.TableControl;
import io.cloudconnectors.dynamodb.codec.AttributeReader;
import io.cloudconnectors.dynamodb.codec.ItemReader;
import io.cloudconnectors.dynamodb.stream.StreamTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import lombok.AccessLevel;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;

/** The plan for scanning one table. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
final class DynamoDbSourceTable implements StreamTable.ItemTable {
  private static final long serialVersionUID = 1L;

  @Getter private final CatalogTable produced;
  private final ScanPlan scan;
  private final Segments segments;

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
    List<String> keys =
        table == null
            ? new ArrayList<>(control.peek().lastEvaluatedKey().keySet())
            : TableControl.keyNames(table.keySchema());
    Set<String> attributes = new LinkedHashSet<>(keys);
    Collections.addAll(attributes, settings.declared().getSeaTunnelRowType().getFieldNames());
    return new DynamoDbSourceTable(
        // A scan's last key does not say which of its attributes is the partition key.
        table == null ? settings.declared() : TableHints.withKey(settings.declared(), keys),
        ScanPlan.builder()
            .address(settings.address())
            .keyNames(keys)
            .attributes(new ArrayList<>(attributes))
            .consistent(settings.consistent())
            .pageSize(settings.pageSize())
            .build(),
        new Segments(
            settings.segments(),
            table == null || table.tableSizeBytes() == null ? 0 : table.tableSizeBytes()));
  }

  @Override
  public TableAddress address() {
    return scan.address();
  }

  @Override
  public ItemReader reader() {
    AttributeReader.Members members =
        new AttributeReader.Members(FieldType.of(produced.getSeaTunnelRowType()).fields());
    return (json, source) -> members.read(json);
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
    TableControl control = new TableControl(scan.address());
    return new SourceSession() {
      @Override
      public Cursor cursor(Split split) {
        if (!Segments.includes(split)) {
          throw ConnectorException.invalidJob(
              "The checkpoint is of a job that read the stream of "
                  + name()
                  + "; restore it with the same read_mode, or start the job afresh");
        }
        return new ScanCursor(control.wire(), scan, reader, split);
      }

      @Override
      public void close() {
        control.close();
      }
    };
  }
}
