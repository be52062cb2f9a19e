package io.cloudconnectors.dynamodb.source;

import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.source.Schemas;
import io.cloudconnectors.core.source.SourceTable;
import io.cloudconnectors.core.value.Json;
import io.cloudconnectors.core.value.TableHints;
import io.cloudconnectors.dynamodb.DynamoDbOptions;
import io.cloudconnectors.dynamodb.client.TableClient;
import io.cloudconnectors.dynamodb.codec.Tag;
import io.cloudconnectors.dynamodb.export.ExportOptions;
import io.cloudconnectors.dynamodb.export.ExportTable;
import io.cloudconnectors.dynamodb.export.Exports;
import io.cloudconnectors.dynamodb.export.Manifest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;

/**
 * Plans a job that only reads exports which exist. It needs no table, and asks about one only if
 * the job gives an export's ARN.
 */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
final class ExportPlanner {
  private final DynamoDbSourceSettings settings;
  private final Exports exports;
  private final List<Manifest> manifests;

  static SourceTable plan(DynamoDbSourceSettings given, ExportOptions options) {
    try (Exports exports = Exports.open(options, given.address(), Collections.emptyList())) {
      List<Manifest> manifests = exports.named();
      boolean named = given.options().has(DynamoDbOptions.TABLE);
      DynamoDbSourceSettings settings =
          given.withAddress(
              given
                  .address()
                  .withTable(
                      named
                          ? given.address().table()
                          : given.address().withTable(manifests.get(0).tableArn()).bareName()));
      return new ExportPlanner(settings, exports, manifests).plan(options);
    }
  }

  private SourceTable plan(ExportOptions options) {
    boolean changelog = manifests.stream().anyMatch(Manifest::isIncremental);
    Map<String, Tag> keys = keys(options, changelog);
    List<String> keyNames = new ArrayList<>(keys.keySet());
    ItemLayout layout =
        ItemLayout.plan(
            settings,
            new ScanTarget(keys, keyNames, 0, 0, false, null),
            new Sample(settings) {
              @Override
              boolean take() {
                return exports.sample(
                    manifests,
                    settings().sampleSize(),
                    (member, json) -> {
                      if (!member.equals("Keys")) {
                        add(json);
                      }
                    });
              }
            });
    if (changelog
        && !Arrays.asList(layout.produced().getSeaTunnelRowType().getFieldNames())
            .containsAll(keyNames)) {
      throw settings.invalid(
          "the changes of "
              + settings.address()
              + " need its key; add "
              + keyNames
              + " to the schema");
    }
    CatalogTable produced =
        changelog && !keys.isEmpty()
            ? Schemas.keyedBy(layout.produced(), keyNames)
            : TableHints.withKey(layout.produced(), keyNames);
    return new ExportTable(
        DynamoDbSourceTable.ofItems(settings.address(), layout),
        produced,
        options,
        keyNames,
        manifests,
        null,
        null);
  }

  /**
   * An export does not say which attributes are the key. An incremental one does, but not which of
   * two is the partition key.
   */
  private Map<String, Tag> keys(ExportOptions options, boolean changelog) {
    if (settings.options().has(ExportOptions.KEY_COLUMNS)) {
      return typed(settings.options().get(ExportOptions.KEY_COLUMNS));
    }
    String tableArn = options.tableArn();
    if (tableArn != null) {
      try (TableClient client = settings.address().withTable(tableArn).open()) {
        TableDescription table = client.describe().table();
        if (table != null) {
          return ScanTarget.of(settings, client, table).keys();
        }
      }
    }
    Map<String, Tag> keys =
        changelog
            ? firstOf(
                manifests.stream().filter(Manifest::isIncremental).collect(Collectors.toList()))
            : Collections.emptyMap();
    if (keys.size() > 1) {
      throw settings.invalid(
          "set key_columns to " + keys.keySet() + ", with the partition key first");
    }
    return keys;
  }

  private Map<String, Tag> typed(List<String> names) {
    Map<String, Tag> found = firstOf(manifests);
    Map<String, Tag> keys = new LinkedHashMap<>();
    for (String name : names) {
      Tag tag = found.isEmpty() ? Tag.S : found.get(name);
      if (tag == null || !tag.isKeyType()) {
        throw settings.invalid(
            "option key_columns names "
                + Excerpt.quoted(name)
                + ", but the export's first item has "
                + Excerpt.of(found));
      }
      keys.put(name, tag);
    }
    return keys;
  }

  /** The attributes of the first line's item, or of its keys if it is a change. */
  private Map<String, Tag> firstOf(List<Manifest> some) {
    Map<String, Tag> tags = new LinkedHashMap<>();
    exports.sample(
        some,
        1,
        (member, json) -> {
          for (String name = member.endsWith("Image") ? null : json.nextFieldName();
              name != null;
              name = json.nextFieldName()) {
            json.nextToken();
            tags.put(name, Tag.enter(json));
            Json.leave(json, 3);
          }
        });
    return tags;
  }
}
