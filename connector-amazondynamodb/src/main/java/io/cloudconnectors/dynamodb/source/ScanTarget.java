package io.cloudconnectors.dynamodb.source;

import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.dynamodb.client.Selection;
import io.cloudconnectors.dynamodb.client.TableClient;
import io.cloudconnectors.dynamodb.codec.Tag;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import lombok.Value;
import lombok.With;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.GlobalSecondaryIndexDescription;
import software.amazon.awssdk.services.dynamodb.model.KeySchemaElement;
import software.amazon.awssdk.services.dynamodb.model.LocalSecondaryIndexDescription;
import software.amazon.awssdk.services.dynamodb.model.Projection;
import software.amazon.awssdk.services.dynamodb.model.ProjectionType;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;

/** What is known at start of the table or index that is read. */
@Value
@With
class ScanTarget {
  /** The table's keys with their tags; if the table is described, the partition key first. */
  Map<String, Tag> keys;

  /** Those, and an index's other keys: what a position consists of. Empty if unknown. */
  List<String> positionNames;

  /** The size is up to six hours old, and 0 if it is unknown. */
  long bytes;

  /** It is as old, and 0 if it is unknown. */
  long items;

  boolean localIndex;

  /** The only attributes that a global index has; null if there is no such limit. */
  @Nullable Set<String> projected;

  /** The table is null if it may not be described. */
  static ScanTarget of(
      DynamoDbSourceSettings settings, TableClient client, @Nullable TableDescription table) {
    Selection selection = settings.selection();
    Map<String, Tag> keys = new LinkedHashMap<>();
    if (table == null) {
      // A role that queries, or reads an index, may not be allowed to scan the table.
      if (selection.index() == null && !selection.isQuery()) {
        client
            .peek()
            .lastEvaluatedKey()
            .forEach((name, value) -> keys.put(name, Tag.valueOf(value.type().name())));
      }
      return new ScanTarget(keys, new ArrayList<>(keys.keySet()), 0, 0, false, null);
    }
    for (String key : TableClient.keyNames(table.keySchema())) {
      table.attributeDefinitions().stream()
          .filter(attribute -> attribute.attributeName().equals(key))
          .forEach(attribute -> keys.put(key, Tag.valueOf(attribute.attributeTypeAsString())));
    }
    ScanTarget whole =
        new ScanTarget(
            keys,
            new ArrayList<>(keys.keySet()),
            size(table.tableSizeBytes()),
            size(table.itemCount()),
            false,
            null);
    return selection.index() == null ? whole : whole.index(settings, table, selection.index());
  }

  private ScanTarget index(DynamoDbSourceSettings settings, TableDescription table, String name) {
    List<String> all = new ArrayList<>();
    for (LocalSecondaryIndexDescription index : table.localSecondaryIndexes()) {
      if (index.indexName().equals(name)) {
        return keyedBy(index.keySchema())
            .withBytes(size(index.indexSizeBytes()))
            .withItems(size(index.itemCount()))
            .withLocalIndex(true);
      }
      all.add(index.indexName());
    }
    for (GlobalSecondaryIndexDescription index : table.globalSecondaryIndexes()) {
      if (index.indexName().equals(name)) {
        if (settings.consistent()) {
          throw settings.invalid(
              "the global index " + name + " has no consistent reads; remove consistent_read");
        }
        return keyedBy(index.keySchema())
            .withBytes(size(index.indexSizeBytes()))
            .withItems(size(index.itemCount()))
            .limitedTo(index.projection());
      }
      all.add(index.indexName());
    }
    throw settings.invalid(
        settings.address() + " has no index " + Excerpt.quoted(name) + "; its indexes are " + all);
  }

  private ScanTarget keyedBy(List<KeySchemaElement> schema) {
    Set<String> names = new LinkedHashSet<>(positionNames);
    names.addAll(TableClient.keyNames(schema));
    return withPositionNames(new ArrayList<>(names));
  }

  private ScanTarget limitedTo(Projection projection) {
    Set<String> names = new LinkedHashSet<>(positionNames);
    names.addAll(projection.nonKeyAttributes());
    return projection.projectionType() == ProjectionType.ALL ? this : withProjected(names);
  }

  private static long size(@Nullable Long bytes) {
    return bytes == null ? 0 : bytes;
  }
}
