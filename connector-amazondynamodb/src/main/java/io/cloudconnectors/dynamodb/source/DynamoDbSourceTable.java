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
import io.cloudconnectors.dynamodb.client.TableControl;
import io.cloudconnectors.dynamodb.codec.AttributeReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import lombok.AccessLevel;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;

/** The plan for scanning one table. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
final class DynamoDbSourceTable implements SourceTable {
  private static final long serialVersionUID = 1L;

  @Getter private final CatalogTable produced;
  private final ScanPlan scan;
  private final Segments segments;

  static DynamoDbSourceTable plan(DynamoDbSourceSettings settings) {
    try (TableControl control = new TableControl(settings.address())) {
      TableControl.Description description = control.describe();
      if (description.presence() == TableAdmin.Presence.MISSING) {
        throw ConnectorException.invalidJob(
            settings.address() + " does not exist; check the options table and region");
      }
      TableDescription table = description.table();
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
    AttributeReader.Members decoder =
        new AttributeReader.Members(FieldType.of(produced.getSeaTunnelRowType()).fields());
    TableControl control = new TableControl(scan.address());
    return new SourceSession() {
      @Override
      public Cursor cursor(Split split) {
        return new ScanCursor(control.wire(), scan, decoder, split);
      }

      @Override
      public void close() {
        control.close();
      }
    };
  }
}
