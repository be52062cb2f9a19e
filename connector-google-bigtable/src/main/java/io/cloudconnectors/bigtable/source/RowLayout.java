package io.cloudconnectors.bigtable.source;

import io.cloudconnectors.bigtable.BigtableOptions;
import io.cloudconnectors.bigtable.codec.CellEncoding;
import io.cloudconnectors.bigtable.codec.CellFields;
import io.cloudconnectors.bigtable.codec.Column;
import io.cloudconnectors.bigtable.codec.KeyPart;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.FieldType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import lombok.Value;
import org.jspecify.annotations.Nullable;

/** Where each field of the schema comes from: the row key, or columns. */
@Value
@SuppressWarnings("serial") // Its collections are the JDK's, which are serializable.
class RowLayout implements Serializable {
  private static final long serialVersionUID = 1L;

  List<Field> fields;
  List<KeyPart> key;

  /** It is null if every key field gets the whole key. */
  @Nullable String delimiter;

  List<Column> columns;
  CellEncoding encoding;

  static RowLayout from(JobOptions options, List<Field> fields) {
    List<Integer> keyFields = keyFields(options, fields);
    List<KeyPart> key = KeyPart.from(options, fields, keyFields);
    String delimiter = options.verbatim(BigtableOptions.ROWKEY_DELIMITER);
    if ("".equals(delimiter)
        && key.stream().limit(Math.max(0, key.size() - 1L)).anyMatch(part -> !part.binary())) {
      throw options.invalid(
          "an empty rowkey_delimiter can take a key apart only after numbers under rowkey_encoding = binary");
    }
    List<Column> columns = new ArrayList<>();
    for (int index = 0; index < fields.size(); index++) {
      if (!keyFields.contains(index)) {
        columns.addAll(columns(options, fields.get(index), index));
      }
    }
    return new RowLayout(fields, key, delimiter, columns, CellEncoding.from(options, fields));
  }

  /** The fields that together hold the whole key. */
  List<String> primaryKey() {
    return key.stream()
        .limit(delimiter == null ? 1 : key.size())
        .map(part -> part.field().name())
        .collect(Collectors.toList());
  }

  private static List<Integer> keyFields(JobOptions options, List<Field> fields) {
    List<Integer> indexes = new ArrayList<>();
    List<String> names = options.find(BigtableOptions.ROWKEY_COLUMN);
    if (names == null || names.isEmpty()) {
      int index = Field.indexOf(fields, CellFields.ROWKEY);
      return index < 0 ? indexes : Collections.singletonList(index);
    }
    for (String name : names) {
      int index = Field.indexOf(fields, name);
      if (index < 0 || indexes.contains(index)) {
        throw options.invalid(
            "option rowkey_column names "
                + Excerpt.quoted(name)
                + (index < 0 ? ", which is not in the schema" : " twice"));
      }
      indexes.add(index);
    }
    return indexes;
  }

  private static List<Column> columns(JobOptions options, Field field, int index) {
    String name = field.name();
    int colon = name.indexOf(':');
    if (colon >= 0) {
      return Collections.singletonList(
          Column.of(name.substring(0, colon), name.substring(colon + 1), field, index));
    }
    if (field.type().kind() == FieldType.Kind.ROW) {
      return Column.ofMembers(field, index);
    }
    if (field.type().kind() == FieldType.Kind.MAP) {
      return Collections.singletonList(Column.ofMap(name, field, index));
    }
    throw options.invalid(
        "the field "
            + Excerpt.quoted(name)
            + " is neither key nor column; name it family:qualifier, or list it in rowkey_column");
  }
}
