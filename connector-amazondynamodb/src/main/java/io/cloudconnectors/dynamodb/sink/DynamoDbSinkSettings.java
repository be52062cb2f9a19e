package io.cloudconnectors.dynamodb.sink;

import io.cloudconnectors.core.failure.Backoff;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.option.TimeFormats;
import io.cloudconnectors.core.sink.RowSchema;
import io.cloudconnectors.core.sink.SinkOptions;
import io.cloudconnectors.core.sink.Upstream;
import io.cloudconnectors.core.sink.UpstreamKey;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.FieldHint;
import io.cloudconnectors.core.value.FieldType;
import io.cloudconnectors.core.value.TimeFormat;
import io.cloudconnectors.dynamodb.DynamoDbOptions;
import io.cloudconnectors.dynamodb.client.Capacity;
import io.cloudconnectors.dynamodb.client.TableAddress;
import io.cloudconnectors.dynamodb.client.TableDefinition;
import io.cloudconnectors.dynamodb.codec.Tag;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lombok.Builder;
import lombok.Value;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.table.type.BasicType;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeDefinition;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;

/** The sink's options for one upstream table. */
@Value
@Builder(toBuilder = true)
@SuppressWarnings("serial") // Its collections are the JDK's, which are serializable.
class DynamoDbSinkSettings implements Serializable {
  private static final long serialVersionUID = 1L;

  enum NullMode {
    NULL,
    SKIP
  }

  enum WriteMode {
    PUT,
    UPDATE,
    INSERT
  }

  enum VectorFormat {
    BINARY,
    LIST
  }

  TableAddress address;
  ItemFields attributes;
  NewTable newTable;

  /**
   * These are the key of a table that is to be created or cannot be described. There may be none.
   */
  List<Field> keyColumns;

  /** These are the indexes of the fields that are stored as sets. */
  List<Integer> setColumns;

  /** These are the indexes of the fields whose nulls are left out of the item. */
  List<Integer> skipsNull;

  UpstreamKey upstreamKey;
  @Nullable Integer itemColumn;
  @Nullable Integer versionColumn;
  WriteMode writeMode;
  VectorFormat vectorFormat;
  Capacity capacity;
  int batchSize;

  boolean ignoreDeletes;

  static DynamoDbSinkSettings from(JobOptions options, Upstream upstream) {
    return from(
        options,
        upstream,
        TableAddress.from(
            options, upstream.fillIn(options, DynamoDbOptions.TABLE), retries(options)));
  }

  static DynamoDbSinkSettings from(JobOptions options, Upstream upstream, TableAddress address) {
    for (Option<?> ofFields :
        Arrays.asList(
            DynamoDbSinkFactory.SET_COLUMNS,
            DynamoDbSinkFactory.KEY_TEMPLATES,
            DynamoDbSinkFactory.VERSION_COLUMN,
            TimeFormats.TIME_FORMATS)) {
      options.requireAtMostOne(DynamoDbSinkFactory.ITEM_COLUMN, ofFields);
    }
    ItemFields attributes = ItemFields.from(options, upstream, address.toString());
    List<Integer> skipsNull = new ArrayList<>(skipsNull(options, upstream));
    skipsNull.addAll(attributes.templated());

    requireExactItems(options, upstream);
    return builder()
        .address(address)
        .attributes(attributes)
        .newTable(NewTable.from(options, attributes.all()))
        .versionColumn(
            options.has(DynamoDbSinkFactory.VERSION_COLUMN)
                ? versionColumn(options, upstream, attributes.all())
                : null)
        .setColumns(setColumns(options, upstream))
        .skipsNull(skipsNull)
        .upstreamKey(UpstreamKey.from(options, upstream))
        .itemColumn(
            options.has(DynamoDbSinkFactory.ITEM_COLUMN) ? itemColumn(options, upstream) : null)
        .writeMode(options.get(DynamoDbSinkFactory.WRITE_MODE))
        .vectorFormat(vectorFormat(options, upstream))
        .capacity(Capacity.from(options))
        .keyColumns(keyColumns(options, upstream, attributes))
        .batchSize(
            Math.min(BatchWrites.MAX_ITEMS, options.atLeast(DynamoDbSinkFactory.BATCH_SIZE, 1)))
        .ignoreDeletes(options.get(SinkOptions.IGNORE_DELETES))
        .build();
  }

  /** The attributes of an item. */
  List<Field> fields() {
    return attributes.all();
  }

  /** The same, with the fields spelled as the keys of the table and of its indexes are. */
  DynamoDbSinkSettings spelledFor(TableDefinition definition) {
    TableDescription table = definition.table();
    return table == null
        ? this
        : toBuilder()
            .attributes(
                attributes.spelledAs(
                    table.attributeDefinitions().stream()
                        .map(AttributeDefinition::attributeName)
                        .collect(Collectors.toList())))
            .build();
  }

  /** With whole items, the fields beside them take no part in the key. */
  void requireFitFor(List<String> key) {
    if (itemColumn == null) {
      attributes.requireFitFor(key, upstreamKey, address.toString());
    } else {
      upstreamKey.requireWholeIn(address.toString(), key);
    }
  }

  /** DynamoDB compares the stored forms, so those must sort as the values do. */
  private static int versionColumn(JobOptions options, Upstream upstream, List<Field> attributes) {
    if (options.get(DynamoDbSinkFactory.WRITE_MODE) == WriteMode.INSERT) {
      throw options.invalid(
          "write_mode = insert never overwrites, so it contradicts version_column; remove one");
    }
    int index = upstream.indexOf(options, DynamoDbSinkFactory.VERSION_COLUMN);
    FieldType type = attributes.get(index).type();
    TimeFormat format = type.timeFormat();
    if (format != null
        ? format.isPattern()
        : !type.kind().isNumber()
            && type.kind() != FieldType.Kind.DATE
            && type.kind() != FieldType.Kind.TIMESTAMP) {
      throw options.invalid(
          "option version_column needs a number, a DATE, a TIMESTAMP, or a time as iso_utc or since the epoch; "
              + Excerpt.of(attributes.get(index).name())
              + " would not sort");
    }
    return index;
  }

  private static RetryPolicy retries(JobOptions options) {
    return SinkOptions.retries(options, DynamoDbSinkFactory.MAX_RETRIES)
        .withBackoff(
            new Backoff(
                options.atLeast(DynamoDbSinkFactory.RETRY_BASE_DELAY_MS, 0),
                options.atLeast(DynamoDbSinkFactory.RETRY_MAX_DELAY_MS, 0)));
  }

  /** A job that names no types asks for a copy, which inferred fields cannot always give. */
  private static void requireExactItems(JobOptions options, Upstream upstream) {
    List<Integer> inexact = hinted(upstream, FieldHint.INEXACT);
    if (!inexact.isEmpty() && !options.has(DynamoDbSinkFactory.ITEM_COLUMN)) {
      Field field = upstream.fields().get(inexact.get(0));
      throw options.invalid(
          "the items of "
              + upstream.name()
              + " would not arrive as they are, because "
              + (upstream.hints(FieldHint.OVERFLOW, field)
                  ? "its schema was inferred from only some of them"
                  : "the inferred field "
                      + Excerpt.of(field.name())
                      + " cannot tell exactly what is stored")
              + "; for an exact copy set item_column = \"item\" in the source and the sink, or else give the source a schema");
    }
  }

  private static List<Integer> hinted(Upstream upstream, FieldHint hint) {
    return IntStream.range(0, upstream.fields().size())
        .filter(index -> upstream.hints(hint, upstream.fields().get(index)))
        .boxed()
        .collect(Collectors.toList());
  }

  private static List<Integer> skipsNull(JobOptions options, Upstream upstream) {
    if (!options.has(DynamoDbSinkFactory.NULL_MODE)) {
      return hinted(upstream, FieldHint.ABSENT_IF_NULL);
    }
    boolean all = options.get(DynamoDbSinkFactory.NULL_MODE) == NullMode.SKIP;
    return IntStream.range(0, all ? upstream.fields().size() : 0)
        .boxed()
        .collect(Collectors.toList());
  }

  private static VectorFormat vectorFormat(JobOptions options, Upstream upstream) {
    VectorFormat format = options.get(DynamoDbSinkFactory.VECTOR_FORMAT);
    for (Field field : upstream.fields()) {
      if (format == VectorFormat.LIST
          && field.type().kind() == FieldType.Kind.VECTOR
          && !field.type().isFloatVector()) {
        throw options.invalid(
            "vector_format = list takes only a FLOAT_VECTOR, and "
                + Excerpt.of(field.name())
                + " is another kind of vector");
      }
    }
    return format;
  }

  private static boolean canBeSet(Field field) {
    return field.type().kind() == FieldType.Kind.ARRAY
        && Tag.of(field.type().element().kind()).isKeyType();
  }

  private static List<Integer> setColumns(JobOptions options, Upstream upstream) {
    List<Integer> indexes = upstream.remainingIndexesOf(options, DynamoDbSinkFactory.SET_COLUMNS);
    for (int index : indexes) {
      Field field = upstream.fields().get(index);
      if (!canBeSet(field)) {
        throw options.invalid(
            "option set_columns takes arrays of text, numbers, times or bytes, but "
                + field.name()
                + " is "
                + field.type());
      }
    }
    hinted(upstream, FieldHint.SET).stream()
        .filter(index -> canBeSet(upstream.fields().get(index)))
        .forEach(indexes::add);
    return indexes;
  }

  private static int itemColumn(JobOptions options, Upstream upstream) {

    if (options.get(DynamoDbSinkFactory.WRITE_MODE) == WriteMode.UPDATE
        || options.get(DynamoDbSinkFactory.NULL_MODE) != NullMode.NULL
        || options.get(SinkOptions.MULTI_TABLE_SINK_REPLICA) > 1) {
      throw options.invalid(
          "option item_column stores items exactly as they are, in order; leave null_mode and multi_table_sink_replica at their defaults, and write_mode at put or insert");
    }
    int index = upstream.indexOf(options, DynamoDbSinkFactory.ITEM_COLUMN);
    if (upstream.fields().get(index).type().kind() != FieldType.Kind.STRING) {
      throw options.invalid("option item_column must name a STRING field");
    }
    return index;
  }

  private static List<Field> keyColumns(
      JobOptions options, Upstream upstream, ItemFields attributes) {
    boolean given = options.has(DynamoDbSinkFactory.KEY_COLUMNS);
    List<String> names =
        given ? options.get(DynamoDbSinkFactory.KEY_COLUMNS) : defaultKey(upstream, attributes);
    // An upstream key that a transform has taken apart is no fault unless it comes to be needed.
    if (!given && !Field.names(attributes.all()).containsAll(names)) {
      return new ArrayList<>();
    }
    List<Field> columns = new ArrayList<>();
    for (int index :
        upstream
            .with(RowSchema.of(attributes.all()))
            .indexesOf(names, options, DynamoDbSinkFactory.KEY_COLUMNS)) {
      Field field = attributes.all().get(index);
      // In a copy of whole items, a key that upstream shows as digits is a number in the item.
      boolean number =
          options.has(DynamoDbSinkFactory.ITEM_COLUMN) && upstream.hints(FieldHint.DIGITS, field);
      columns.add(number ? new Field(field.name(), FieldType.of(BasicType.LONG_TYPE)) : field);
    }
    return columns;
  }

  /**
   * Templates that are called PK and SK are the key, as is the custom in tables that have such
   * keys.
   */
  private static List<String> defaultKey(Upstream upstream, ItemFields attributes) {
    List<String> names =
        Stream.of("PK", "SK")
            .map(name -> Field.indexOf(attributes.all(), name))
            .filter(attributes.templated()::contains)
            .map(index -> attributes.all().get(index).name())
            .collect(Collectors.toList());
    return !names.isEmpty() && names.get(0).equalsIgnoreCase("PK") ? names : upstream.primaryKey();
  }
}
