package io.cloudconnectors.dynamodb.sink;

import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.sink.KeyTemplate;
import io.cloudconnectors.core.sink.StoredFields;
import io.cloudconnectors.core.sink.Upstream;
import io.cloudconnectors.core.sink.UpstreamKey;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.FieldType;
import io.cloudconnectors.core.value.RowWidth;
import io.cloudconnectors.core.value.TimeFormat;
import io.cloudconnectors.dynamodb.codec.ItemKey;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.AccessLevel;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.table.type.BasicType;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/** The attributes of an item: upstream's fields, and then those that templates make of them. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
@SuppressWarnings("serial") // Its collections are the JDK's, which are serializable.
final class ItemFields implements Serializable {
  private static final long serialVersionUID = 1L;

  private final StoredFields stored;
  @Getter private final List<Field> all;

  /** They are held by their attributes' indexes. One that is named like a field takes its place. */
  private final Map<Integer, KeyTemplate> templates;

  static ItemFields from(JobOptions options, Upstream upstream, String table) {
    String expiry = options.find(NewTable.TTL_ATTRIBUTE);
    int ttl = expiry == null ? -1 : upstream.find(expiry);
    // DynamoDB passes over a TTL of any other form without a word.
    boolean isTime = ttl >= 0 && upstream.fields().get(ttl).type().kind().isTime();
    StoredFields stored =
        StoredFields.from(
            options,
            upstream,
            table,
            isTime
                ? Collections.singletonMap(ttl, TimeFormat.EPOCH_SECONDS)
                : Collections.emptyMap());
    List<Field> all = new ArrayList<>(stored.fields());
    Map<Integer, KeyTemplate> templates = new TreeMap<>();
    Map<String, String> given =
        options.has(DynamoDbSinkFactory.KEY_TEMPLATES)
            ? options.get(DynamoDbSinkFactory.KEY_TEMPLATES)
            : Collections.emptyMap();
    new TreeMap<>(given)
        .forEach((name, text) -> {
          Field attribute = new Field(name, FieldType.of(BasicType.STRING_TYPE));
          if (!Field.names(all).contains(name)) {
            all.add(attribute);
          }
          int index = Field.names(all).indexOf(name);
          all.set(index, attribute);
          templates.put(
              index,
              KeyTemplate.parse(
                  options, DynamoDbSinkFactory.KEY_TEMPLATES, text, upstream, stored.fields()));
        });
    return new ItemFields(stored, all, templates);
  }

  Set<Integer> templated() {
    return templates.keySet();
  }

  /**
   * The same, with each field spelled as the key that differs from it only in letter case, if only
   * one does.
   */
  ItemFields spelledAs(List<String> keys) {
    List<Field> spelled = new ArrayList<>(all);
    for (String key : keys) {
      int index = Field.indexOf(all, key);
      if (index >= 0 && keys.stream().filter(key::equalsIgnoreCase).count() == 1) {
        spelled.set(index, new Field(key, all.get(index).type()));
      }
    }
    return new ItemFields(stored, spelled, templates);
  }

  /** The indexes of upstream's fields that these attributes are made of. */
  List<Integer> sourcesOf(List<String> attributes) {
    return attributes.stream()
        .map(Field.names(all)::indexOf)
        .filter(index -> index >= 0)
        .flatMap(index ->
            templates.containsKey(index)
                ? templates.get(index).indexes().stream()
                : Stream.of(index))
        .distinct()
        .collect(Collectors.toList());
  }

  /**
   * Fails if different rows would become one item in a table with this key, or one row a second
   * item.
   */
  void requireFitFor(List<String> key, UpstreamKey upstream, String table) {
    stored.requireSameSpelling(sourcesOf(key));
    Stream<String> absent = key.stream().filter(name -> !Field.names(all).contains(name));
    upstream.requireWholeIn(
        table,
        Stream.concat(
                sourcesOf(key).stream().map(index -> stored.fields().get(index).name()), absent)
            .collect(Collectors.toList()));
  }

  /** Gives each row its templates' attributes, for one thread. */
  UnaryOperator<SeaTunnelRow> completer(List<String> key) {
    if (templates.isEmpty()) {
      return row -> row;
    }
    Map<Integer, Function<SeaTunnelRow, @Nullable String>> renderers = new LinkedHashMap<>();
    Set<Integer> ofKey = key.stream().map(Field.names(all)::indexOf).collect(Collectors.toSet());
    templates.forEach(
        (index, template) -> renderers.put(index, template.renderer(ofKey.contains(index))));
    return row -> {
      SeaTunnelRow whole = RowWidth.withWidth(row.copy(), all.size());
      renderers.forEach((index, renderer) -> whole.setField(index, renderer.apply(row)));
      return whole;
    };
  }

  /** Shows the fields of a row that its key is made of. */
  String showKey(SeaTunnelRow row, List<String> key) {
    return ItemKey.show(sourcesOf(key).stream().map(row::getField));
  }
}
