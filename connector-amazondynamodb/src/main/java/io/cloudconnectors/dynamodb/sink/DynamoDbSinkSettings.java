package io.cloudconnectors.dynamodb.sink;

import io.cloudconnectors.core.failure.Backoff;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.sink.SinkOptions;
import io.cloudconnectors.core.sink.Upstream;
import io.cloudconnectors.core.sink.UpstreamKey;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.FieldHint;
import io.cloudconnectors.core.value.FieldType;
import io.cloudconnectors.dynamodb.DynamoDbOptions;
import io.cloudconnectors.dynamodb.client.Capacity;
import io.cloudconnectors.dynamodb.client.TableAddress;
import io.cloudconnectors.dynamodb.codec.Tag;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import lombok.Builder;
import lombok.Value;
import org.apache.seatunnel.api.table.type.BasicType;
import org.jspecify.annotations.Nullable;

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
    UPDATE
  }

  enum VectorFormat {
    BINARY,
    LIST
  }

  TableAddress address;
  List<Field> fields;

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
  WriteMode writeMode;
  VectorFormat vectorFormat;
  Capacity capacity;
  int batchSize;

  boolean ignoreDeletes;

  static DynamoDbSinkSettings from(JobOptions options, Upstream upstream) {
    options.requireAtMostOne(DynamoDbSinkFactory.ITEM_COLUMN, DynamoDbSinkFactory.SET_COLUMNS);

    requireExactItems(options, upstream);
    return builder()
        .address(
            TableAddress.from(
                options, upstream.fillIn(options, DynamoDbOptions.TABLE), retries(options)))
        .fields(upstream.fields())
        .setColumns(setColumns(options, upstream))
        .skipsNull(skipsNull(options, upstream))
        .upstreamKey(UpstreamKey.from(options, upstream))
        .itemColumn(
            options.has(DynamoDbSinkFactory.ITEM_COLUMN) ? itemColumn(options, upstream) : null)
        .writeMode(options.get(DynamoDbSinkFactory.WRITE_MODE))
        .vectorFormat(vectorFormat(options, upstream))
        .capacity(Capacity.from(options))
        .keyColumns(keyColumns(options, upstream))
        .batchSize(
            Math.min(BatchWrites.MAX_ITEMS, options.atLeast(DynamoDbSinkFactory.BATCH_SIZE, 1)))
        .ignoreDeletes(options.get(SinkOptions.IGNORE_DELETES))
        .build();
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
    List<Integer> indexes = upstream.indexesOf(options, DynamoDbSinkFactory.SET_COLUMNS);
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

    if (options.get(DynamoDbSinkFactory.WRITE_MODE) != WriteMode.PUT
        || options.get(DynamoDbSinkFactory.NULL_MODE) != NullMode.NULL
        || options.get(SinkOptions.MULTI_TABLE_SINK_REPLICA) > 1) {
      throw options.invalid(
          "option item_column stores items exactly as they are, in order; leave write_mode, null_mode and multi_table_sink_replica at their defaults");
    }
    int index = upstream.indexOf(options, DynamoDbSinkFactory.ITEM_COLUMN);
    if (upstream.fields().get(index).type().kind() != FieldType.Kind.STRING) {
      throw options.invalid("option item_column must name a STRING field");
    }
    return index;
  }

  private static List<Field> keyColumns(JobOptions options, Upstream upstream) {
    boolean given = options.has(DynamoDbSinkFactory.KEY_COLUMNS);
    List<String> names =
        given ? options.get(DynamoDbSinkFactory.KEY_COLUMNS) : upstream.primaryKey();
    // An upstream key that a transform has taken apart is no fault unless it comes to be needed.
    if (!given && !Field.names(upstream.fields()).containsAll(names)) {
      return new ArrayList<>();
    }
    List<Field> columns = new ArrayList<>();
    for (int index : upstream.indexesOf(names, options, DynamoDbSinkFactory.KEY_COLUMNS)) {
      Field field = upstream.fields().get(index);
      // In a copy of whole items, a key that upstream shows as digits is a number in the item.
      boolean number =
          options.has(DynamoDbSinkFactory.ITEM_COLUMN) && upstream.hints(FieldHint.DIGITS, field);
      columns.add(number ? new Field(field.name(), FieldType.of(BasicType.LONG_TYPE)) : field);
    }
    return columns;
  }
}
