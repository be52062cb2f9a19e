package io.cloudconnectors.dynamodb.sink;

import com.fasterxml.jackson.core.JsonParser;
import io.cloudconnectors.core.sink.Entry;
import io.cloudconnectors.core.value.Json;
import io.cloudconnectors.dynamodb.codec.RawJson;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/**
 * What an entry of any {@link WriteForm} does to its item, read back from the entry's own bytes.
 */
@Getter
final class ItemChange {
  private final boolean delete;

  /** Whether it leaves no attribute but those that it sets. */
  private boolean replaces;

  /** An update does not set the key. */
  private Map<String, RawJson> set = new LinkedHashMap<>();

  private final List<String> removed = new ArrayList<>();

  /** The attribute of its {@link Condition}, if it has one. */
  private @Nullable String conditionName;

  /** It is null if there is no condition, or the item must not exist at all. */
  private @Nullable RawJson version;

  private Map<String, RawJson> key = Collections.emptyMap();

  ItemChange(Entry entry) throws IOException {
    delete = entry instanceof ItemEncoder.Delete;
    Map<String, RawJson> values = Collections.emptyMap();
    Map<String, String> names = new LinkedHashMap<>();
    try (JsonParser json = Json.parserAt(entry.bytes(), 0)) {
      for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
        json.nextToken();
        if (name.equals("Item")) {
          replaces = true;
          set = RawJson.members(json, entry.bytes(), 0);
        } else if (name.equals("Key")) {
          key = RawJson.members(json, entry.bytes(), 0);
        } else if (name.equals("ExpressionAttributeValues")) {
          values = RawJson.members(json, entry.bytes(), 0);
        } else if (name.equals("ExpressionAttributeNames")) {
          for (String alias = json.nextFieldName(); alias != null; alias = json.nextFieldName()) {
            names.put(alias, json.nextTextValue());
          }
        }
        // Any other object is a batch's request, which the loop goes on into.
      }
    }
    readAliases(names, values);
  }

  /** An attribute's value has the alias of its name, with a colon for the hash sign. */
  private void readAliases(Map<String, String> names, Map<String, RawJson> values) {
    names.forEach((alias, name) -> {
      RawJson value = values.get(":" + alias.substring(1));
      if (alias.equals(Condition.NAME)) {
        conditionName = name;
        version = value;
      } else if (value == null) {
        removed.add(name);
      } else {
        set.put(name, value);
      }
    });
  }

  /** The attributes that it gives the item, with the key. */
  Map<String, RawJson> attributes() {
    Map<String, RawJson> all = new LinkedHashMap<>(key);
    all.putAll(set);
    return all;
  }
}
