package io.cloudconnectors.dynamodb.source;

import com.fasterxml.jackson.core.JsonGenerator;
import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.core.value.FieldHint;
import io.cloudconnectors.core.value.Json;
import io.cloudconnectors.dynamodb.client.ItemPage;
import io.cloudconnectors.dynamodb.client.ScanPlan;
import io.cloudconnectors.dynamodb.codec.SampledType;
import io.cloudconnectors.dynamodb.codec.Tag;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import lombok.extern.slf4j.Slf4j;
import org.jspecify.annotations.Nullable;

/** Infers a schema from items of many segments, read as the job will read them. */
@Slf4j
@RequiredArgsConstructor
final class Sample {
  private static final int SEGMENTS = 16;
  private static final int MAX_FIELDS = 4096;

  /** A filter that few items pass must not make the job read its table twice. */
  private static final int MOST_ITEMS_FILTERED = 100;

  private final DynamoDbSourceSettings settings;
  private final ScanPlan scan;
  private final LimitedScan pages;

  private final SampledType item = new SampledType();
  private int taken;
  private long scanned;

  /** Whether the sample has seen every item that the job will read. */
  @Getter private boolean whole = true;

  /** The {@code schema} block of a job, with the keys first. */
  Map<String, Object> schema(Map<String, Tag> keys) {
    take();
    Map<String, Object> fields = new LinkedHashMap<>();
    keys.forEach((name, tag) -> fields.put(name, unseenKeyType(tag)));
    fields.putAll(item.attributes());
    if (fields.isEmpty()) {
      throw settings.invalid(
          "no item of " + scan.address() + " was found to infer a schema from; give a schema");
    }
    return schemaOf(fields);
  }

  /** Logs, and returns, the options that give a job the same fields without a sample. */
  String announce(Map<String, Object> schema, @Nullable String extras) {
    String options =
        (extras == null
                ? ""
                : "extra_attributes_column = " + Json.text(json -> json.writeString(extras)) + ", ")
            + "schema = "
            + Json.text(json -> write(json, schema));
    log.info(
        "Inferred the schema of {} from {} items. To keep it, add this to the job: {}",
        scan.address(),
        taken,
        options);
    return options;
  }

  List<String> attributesWith(FieldHint hint) {
    return item.attributesWith(hint);
  }

  private static String unseenKeyType(Tag tag) {
    if (tag == Tag.N) {
      return "bigint";
    }
    return tag == Tag.B ? "bytes" : "string";
  }

  /** Where a name cannot be a key of {@code fields}, the schema lists {@code columns}. */
  private static Map<String, Object> schemaOf(Map<String, Object> fields) {
    if (fields.keySet().stream().allMatch(SampledType::isPlain)) {
      return Collections.singletonMap("fields", fields);
    }
    List<Map<String, Object>> columns = new ArrayList<>();
    fields.forEach((name, type) -> {
      Map<String, Object> column = new LinkedHashMap<>();
      column.put("name", name);
      column.put("type", type);
      columns.add(column);
    });
    return Collections.singletonMap("columns", columns);
  }

  /**
   * Each round shares what is left among the segments that have more, so a small table is read
   * whole.
   */
  private void take() {
    int segments = scan.selection().isQuery() ? 1 : SEGMENTS;
    Map<Integer, byte @Nullable []> open = new LinkedHashMap<>();
    for (int segment = 0; segment < segments; segment++) {
      open.put(segment, null);
      pages.include(segment, segments);
    }
    int size = settings.sampleSize();
    while (!open.isEmpty() && taken < size && scanned < (long) size * MOST_ITEMS_FILTERED) {
      // With a filter, a page is as large as its share of matches has needed so far.
      long share = (size - taken + open.size() - 1L) / open.size() * (scanned + 1) / (taken + 1);
      ScanPlan plan = scan.atMost((int) Math.max(1, Math.min(Integer.MAX_VALUE, share)));
      for (Integer segment : new ArrayList<>(open.keySet())) {
        whole &= taken < size;
        byte[] lastKey =
            taken >= size
                ? null
                : scan.address()
                    .retries()
                    .call(
                        "sample " + scan.address(),
                        () -> add(plan, segment, segments, open.get(segment)))
                    .lastKey();
        if (lastKey == null) {
          open.remove(segment);
        } else {
          open.put(segment, lastKey);
        }
      }
    }
    whole &= open.isEmpty();
  }

  private ItemPage add(ScanPlan plan, int segment, int segments, byte @Nullable [] after)
      throws IOException {
    LimitedScan.Page fetched = pages.tryFetch(plan, segment, segments, after);
    while (fetched == null) {
      RetryPolicy.pause(pages.limiter().nanosToWait());
      fetched = pages.tryFetch(plan, segment, segments, after);
    }
    ItemPage page = fetched.items();
    while (page.nextItem()) {
      item.addItem(page.json());
      taken++;
      if (item.attributeNames().size() > MAX_FIELDS) {
        throw settings.invalid(
            scan.address()
                + " has more than "
                + MAX_FIELDS
                + " different attributes; give a schema, or set item_column");
      }
    }
    scanned += page.scanned();
    pages.settle(fetched);
    return page;
  }

  private static void write(JsonGenerator json, Object declaration) throws IOException {
    if (declaration instanceof Map) {
      json.writeStartObject();
      for (Map.Entry<?, ?> member : ((Map<?, ?>) declaration).entrySet()) {
        json.writeFieldName(member.getKey().toString());
        write(json, member.getValue());
      }
      json.writeEndObject();
    } else if (declaration instanceof List) {
      json.writeStartArray();
      for (Object element : (List<?>) declaration) {
        write(json, element);
      }
      json.writeEndArray();
    } else {
      json.writeString(declaration.toString());
    }
  }
}
