package io.cloudconnectors.dynamodb.source;

import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.option.TimeFormats;
import io.cloudconnectors.core.source.Schemas;
import io.cloudconnectors.core.source.SourceOptions;
import io.cloudconnectors.core.source.SourceTable;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.FieldHint;
import io.cloudconnectors.core.value.FieldType;
import io.cloudconnectors.core.value.TableHints;
import io.cloudconnectors.dynamodb.DynamoDbOptions;
import io.cloudconnectors.dynamodb.codec.ItemReader;
import io.cloudconnectors.dynamodb.codec.ItemReaders;
import io.cloudconnectors.dynamodb.codec.Tag;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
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
import org.apache.seatunnel.api.table.type.LocalTimeType;
import org.apache.seatunnel.api.table.type.PrimitiveByteArrayType;
import org.jspecify.annotations.Nullable;

/** The table that a read produces, and how an item fills its rows. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
@SuppressWarnings("serial") // Its collections are the JDK's, which are serializable.
final class ItemLayout implements Serializable {
  private static final long serialVersionUID = 1L;

  private static final String EXTRAS = "_extra";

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

  /** See {@link SourceTable#inferredSchema}. */
  @Getter private final String inferredSchema;

  private final LastColumn last;

  static ItemLayout plan(DynamoDbSourceSettings settings, ScanTarget target, Sample sample) {
    JobOptions options = settings.options();
    if (options.has(DynamoDbSourceFactory.ITEM_COLUMN)) {
      return of(
          settings,
          target,
          givenTable(settings, target),
          LastColumn.ITEM,
          options.get(DynamoDbSourceFactory.ITEM_COLUMN),
          "");
    }
    String extras = options.find(DynamoDbSourceFactory.EXTRA_ATTRIBUTES_COLUMN);
    if (options.has(SourceOptions.SCHEMA)) {
      return of(settings, target, givenTable(settings, target), LastColumn.EXTRAS, extras, "");
    }
    Map<String, Object> schema = sample.schema(target.keys());
    CatalogTable table =
        Schemas.declared(
            DynamoDbOptions.PLUGIN,
            options.overriddenBy(Collections.singletonMap(SourceOptions.SCHEMA.key(), schema)),
            settings.address().bareName());
    table = withTimestamps(table, TimeFormats.given(options).keySet());
    List<String> inexact = new ArrayList<>(sample.attributesWith(FieldHint.INEXACT));
    List<String> absent = new ArrayList<>(sample.attributesWith(FieldHint.ABSENT_IF_NULL));
    if (!sample.whole() || settings.start() != null) {
      extras = extras == null ? unusedName(table) : extras;
      inexact.add(extras);
    } else if (extras != null) {
      absent.add(extras);
    }
    table = TableHints.withFields(table, FieldHint.INEXACT, inexact);
    table = TableHints.withFields(table, FieldHint.ABSENT_IF_NULL, absent);
    table = TableHints.withFields(table, FieldHint.SET, sample.attributesWith(FieldHint.SET));
    return of(settings, target, table, LastColumn.EXTRAS, extras, sample.announce(schema, extras));
  }

  /** The table gains the last column only if that has a name. */
  private static ItemLayout of(
      DynamoDbSourceSettings settings,
      ScanTarget target,
      CatalogTable declared,
      LastColumn last,
      @Nullable String lastName,
      String inferredSchema) {
    CatalogTable table = TimeFormats.noteOn(declared, settings.options());
    List<Field> fields = TimeFormats.fieldsOf(settings.options(), table);
    requireProjected(settings, target, fields);
    if (lastName == null) {
      return new ItemLayout(table, fields, target.positionNames(), inferredSchema, LastColumn.NONE);
    }
    if (Field.names(fields).contains(lastName)) {
      Option<String> option =
          last == LastColumn.ITEM
              ? DynamoDbSourceFactory.ITEM_COLUMN
              : DynamoDbSourceFactory.EXTRA_ATTRIBUTES_COLUMN;
      throw settings.invalid(
          "option "
              + option.key()
              + " names "
              + Excerpt.quoted(lastName)
              + ", which is an attribute's field; choose another name");
    }
    List<Column> columns = new ArrayList<>(table.getTableSchema().getColumns());
    columns.add(Schemas.column(lastName, BasicType.STRING_TYPE));
    CatalogTable produced = Schemas.withColumns(table, columns);
    return new ItemLayout(
        last == LastColumn.ITEM
            ? produced
            : TableHints.withFields(
                produced, FieldHint.OVERFLOW, Collections.singletonList(lastName)),
        fields,
        target.positionNames(),
        inferredSchema,
        last);
  }

  /** A sample cannot tell a time from a number or a text, but a format does. */
  private static CatalogTable withTimestamps(CatalogTable table, Set<String> names) {
    List<Field> fields = FieldType.of(table.getSeaTunnelRowType()).fields();
    List<Column> columns = new ArrayList<>(table.getTableSchema().getColumns());
    names.stream()
        .mapToInt(name -> TimeFormats.indexOf(fields, name))
        .filter(index -> index >= 0)
        .forEach(index ->
            columns.set(
                index,
                Schemas.column(fields.get(index).name(), LocalTimeType.LOCAL_DATE_TIME_TYPE)));
    return Schemas.withColumns(table, columns);
  }

  private static String unusedName(CatalogTable table) {
    String name = EXTRAS;
    while (Arrays.asList(table.getSeaTunnelRowType().getFieldNames()).contains(name)) {
      name += "_";
    }
    return name;
  }

  /** The job's schema; without one, the keys that go beside an {@code item_column}. */
  private static CatalogTable givenTable(DynamoDbSourceSettings settings, ScanTarget target) {
    JobOptions options = settings.options();
    String name = settings.address().bareName();
    if (options.has(SourceOptions.SCHEMA)) {
      return Schemas.declared(DynamoDbOptions.PLUGIN, options, name);
    }
    return TableHints.withFields(
        Schemas.named(DynamoDbOptions.PLUGIN, options, name, keysOnly(target.keys())),
        FieldHint.DIGITS,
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
    if (inferredSchema.isEmpty() && last == LastColumn.NONE) {
      attributes.addAll(keyNames);
      attributes.addAll(Field.names(fields));
    }
    return new ArrayList<>(attributes);
  }

  /** The fields whose names the job has typed itself, unless the reader checks them anyway. */
  List<String> fieldsToCheck() {
    return inferredSchema.isEmpty() && last != LastColumn.ITEM
        ? Field.names(fields)
        : Collections.emptyList();
  }

  ItemReader reader() {
    boolean inferred = !inferredSchema.isEmpty();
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
