package io.cloudconnectors.dynamodb.source;

import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.source.Schemas;
import io.cloudconnectors.core.source.SourceOptions;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.FieldType;
import io.cloudconnectors.core.value.TableHints;
import io.cloudconnectors.dynamodb.DynamoDbOptions;
import io.cloudconnectors.dynamodb.codec.ItemReader;
import io.cloudconnectors.dynamodb.codec.ItemReaders;
import io.cloudconnectors.dynamodb.codec.Tag;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import lombok.AccessLevel;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.catalog.Column;
import org.apache.seatunnel.api.table.catalog.TableSchema;
import org.apache.seatunnel.api.table.type.BasicType;
import org.apache.seatunnel.api.table.type.PrimitiveByteArrayType;

/** The table that a read produces, and how an item fills its rows. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
@SuppressWarnings("serial") // Its collections are the JDK's, which are serializable.
final class ItemLayout implements Serializable {
  private static final long serialVersionUID = 1L;

  /** What the last column holds, if it is no attribute. */
  private enum LastColumn {
    NONE,
    ITEM,
    EXTRAS
  }

  @Getter private final CatalogTable produced;

  /** The fields that are attributes. */
  private final List<Field> fields;

  private final List<String> keyNames;
  private final boolean inferred;
  private final LastColumn last;

  static ItemLayout plan(DynamoDbSourceSettings settings, ScanTarget target, Sample sample) {
    JobOptions options = settings.options();
    boolean whole = options.has(DynamoDbSourceFactory.ITEM_COLUMN);
    boolean inferred = !whole && !options.has(SourceOptions.SCHEMA);
    Option<String> lastOption =
        whole ? DynamoDbSourceFactory.ITEM_COLUMN : DynamoDbSourceFactory.EXTRA_ATTRIBUTES_COLUMN;
    String lastName = options.find(lastOption);
    CatalogTable table =
        inferred ? inferredTable(settings, target, sample) : givenTable(settings, target);
    List<Field> fields = FieldType.of(table.getSeaTunnelRowType()).fields();
    if (lastName != null) {
      if (Field.names(fields).contains(lastName)) {
        throw options.invalid(
            "option "
                + lastOption.key()
                + " names "
                + Excerpt.quoted(lastName)
                + ", which is an attribute's field; choose another name");
      }
      List<Column> columns = new ArrayList<>(table.getTableSchema().getColumns());
      columns.add(Schemas.column(lastName, BasicType.STRING_TYPE));
      table = Schemas.withColumns(table, columns);
    }
    requireProjected(settings, target, fields);
    LastColumn last = lastName == null ? LastColumn.NONE : LastColumn.EXTRAS;
    return new ItemLayout(
        table, fields, target.positionNames(), inferred, whole ? LastColumn.ITEM : last);
  }

  private static CatalogTable inferredTable(
      DynamoDbSourceSettings settings, ScanTarget target, Sample sample) {
    JobOptions withSchema =
        settings
            .options()
            .overriddenBy(
                Collections.singletonMap(SourceOptions.SCHEMA.key(), sample.schema(target.keys())));
    return Schemas.declared(DynamoDbOptions.PLUGIN, withSchema, settings.address().bareName());
  }

  /** The job's schema; without one, the keys that go beside an {@code item_column}. */
  private static CatalogTable givenTable(DynamoDbSourceSettings settings, ScanTarget target) {
    JobOptions options = settings.options();
    String name = settings.address().bareName();
    if (options.has(SourceOptions.SCHEMA)) {
      return Schemas.declared(DynamoDbOptions.PLUGIN, options, name);
    }
    return TableHints.withDigits(
        Schemas.named(DynamoDbOptions.PLUGIN, options, name, keysOnly(target.keys())),
        target.keys().keySet().stream()
            .filter(key -> target.keys().get(key) == Tag.N)
            .collect(Collectors.toList()));
  }

  /** No numeric type holds every number that can be a key, so a number's field has its digits. */
  private static TableSchema keysOnly(Map<String, Tag> keys) {
    List<Column> columns = new ArrayList<>();
    keys.forEach((name, tag) ->
        columns.add(
            Schemas.column(
                name, tag == Tag.B ? PrimitiveByteArrayType.INSTANCE : BasicType.STRING_TYPE)));
    return TableSchema.builder().columns(columns).build();
  }

  /** A global index gives nothing for an attribute that it lacks, as if the item had none. */
  private static void requireProjected(
      DynamoDbSourceSettings settings, ScanTarget target, List<Field> fields) {
    Set<String> projected = target.projected();
    if (projected != null
        && (settings.options().has(DynamoDbSourceFactory.ITEM_COLUMN)
            || !projected.containsAll(Field.names(fields)))) {
      throw settings.invalid(
          "the index "
              + settings.selection().index()
              + " has only the attributes "
              + projected
              + "; keep the schema to those and set no item_column, or read the table");
    }
  }

  /** What to ask the service for; empty for everything. */
  List<String> attributes() {
    Set<String> attributes = new LinkedHashSet<>();
    if (!inferred && last == LastColumn.NONE) {
      attributes.addAll(keyNames);
      attributes.addAll(Field.names(fields));
    }
    return new ArrayList<>(attributes);
  }

  ItemReader reader() {
    switch (last) {
      case ITEM:
        return ItemReaders.withItem(fields);
      case EXTRAS:
        return ItemReaders.withExtras(fields, inferred, keyNames);
      default:
        return inferred ? ItemReaders.inferred(fields) : ItemReaders.declared(fields);
    }
  }
}
