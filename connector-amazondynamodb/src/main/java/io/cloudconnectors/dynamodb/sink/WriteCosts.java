package io.cloudconnectors.dynamodb.sink;

import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.sink.Entry;
import io.cloudconnectors.core.sink.Rehearsal;
import io.cloudconnectors.dynamodb.client.TableClient;
import io.cloudconnectors.dynamodb.codec.ItemSize;
import io.cloudconnectors.dynamodb.codec.RawJson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.KeySchemaElement;
import software.amazon.awssdk.services.dynamodb.model.Projection;
import software.amazon.awssdk.services.dynamodb.model.ProjectionType;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;

/**
 * What writes take of a table's capacity, and how much it has. An item that is replaced is taken to
 * be no larger than the new one.
 */
@RequiredArgsConstructor
final class WriteCosts {
  /** What AWS's guide gives for a new on-demand table, which then grows to twice its last peak. */
  static final long NEW_ON_DEMAND_UNITS = 4_000;

  private static final int UNIT_BYTES = 1024;

  /** It is null if the table may not be described. */
  private final @Nullable TableDescription table;

  private final List<String> keyNames;

  /** The write units of an entry, in the table and in each index that its item belongs to. */
  int units(Entry entry) {
    Map<String, Integer> sizes = new HashMap<>();
    try {
      for (Map.Entry<String, RawJson> attribute : new ItemChange(entry).attributes().entrySet()) {
        sizes.put(attribute.getKey(), ItemSize.of(attribute.getKey(), attribute.getValue()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    int bytes = sizes.values().stream().mapToInt(Integer::intValue).sum();
    if (bytes > ItemSize.MAX_BYTES) {
      throw new BadValueException(
          "the item takes " + bytes + " bytes, and DynamoDB's limit is 400 KB");
    }
    if (table == null) {
      return unitsOf(bytes);
    }
    return unitsOf(bytes)
        + table.globalSecondaryIndexes().stream()
            .mapToInt(index -> inIndex(sizes, index.keySchema(), index.projection()))
            .sum()
        + table.localSecondaryIndexes().stream()
            .mapToInt(index -> inIndex(sizes, index.keySchema(), index.projection()))
            .sum();
  }

  private int inIndex(
      Map<String, Integer> sizes, List<KeySchemaElement> schema, Projection projection) {
    List<String> keys = TableClient.keyNames(schema);
    if (!sizes.keySet().containsAll(keys)) {
      return 0;
    }
    return unitsOf(
        sizes.entrySet().stream()
            .filter(size ->
                projection.projectionType() == ProjectionType.ALL
                    || Stream.of(keys, keyNames, projection.nonKeyAttributes())
                        .anyMatch(names -> names.contains(size.getKey())))
            .mapToInt(Map.Entry::getValue)
            .sum());
  }

  private static int unitsOf(int bytes) {
    return Math.max(1, (bytes + UNIT_BYTES - 1) / UNIT_BYTES);
  }

  /**
   * Completes a rehearsal with the costs and the capacity, of which the job allows itself so many
   * units a second.
   */
  Rehearsal.RehearsalBuilder describe(Rehearsal.RehearsalBuilder rehearsal, double allowed) {
    long provisioned = provisioned();
    long own = provisioned > 0 ? provisioned : onDemand();
    double units = Math.min(allowed, (double) own);
    String origin =
        allowed < own
            ? "the job's limit of"
            : provisioned > 0
                ? "its provisioned"
                : "what an on-demand table like it takes at once,";
    return rehearsal
        .cost(this::units)
        .costUnit("write unit")
        .costPerSecond(units)
        .capacity(String.format(Locale.ROOT, "%s %,.0f units a second", origin, units));
  }

  /** Each global index has a capacity of its own. */
  private long provisioned() {
    return table == null
        ? 0
        : Stream.concat(
                Stream.of(table.provisionedThroughput()),
                table.globalSecondaryIndexes().stream().map(index -> index.provisionedThroughput()))
            .filter(each -> each != null && each.writeCapacityUnits() != null)
            .mapToLong(each -> each.writeCapacityUnits())
            .sum();
  }

  private long onDemand() {
    if (table == null) {
      return NEW_ON_DEMAND_UNITS;
    }
    Long warm =
        table.warmThroughput() == null ? null : table.warmThroughput().writeUnitsPerSecond();
    Long most =
        table.onDemandThroughput() == null
            ? null
            : table.onDemandThroughput().maxWriteRequestUnits();
    return Math.min(
            warm == null ? NEW_ON_DEMAND_UNITS : warm,
            most == null || most <= 0 ? Long.MAX_VALUE : most)
        * (1 + table.globalSecondaryIndexes().size());
  }
}
