package io.cloudconnectors.bigtable.sink;

import io.cloudconnectors.bigtable.codec.CellFields;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.sink.Upstream;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.FieldType;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import lombok.Value;

/** The indexes of the fields of a row that is one cell, apart from those of its key. */
@Value
@SuppressWarnings("serial") // Its collections are the JDK's, which are serializable.
class CellLayout implements Serializable {
  private static final long serialVersionUID = 1L;

  List<Field> fields;
  int family;
  int qualifier;
  int timestamp;
  int value;

  /** These two are -1 unless the rows are changes. */
  int endTimestamp;

  int continues;

  static CellLayout from(JobOptions options, Upstream upstream, List<Integer> keyFields) {
    CellLayout layout =
        new CellLayout(
            upstream.fields(),
            find(options, upstream, CellFields.FAMILY, FieldType.Kind.STRING),
            find(
                options,
                upstream,
                CellFields.QUALIFIER,
                FieldType.Kind.BYTES,
                FieldType.Kind.STRING),
            find(options, upstream, CellFields.TIMESTAMP, FieldType.Kind.BIGINT),
            find(options, upstream, CellFields.VALUE, FieldType.Kind.BYTES, FieldType.Kind.STRING),
            findIfThere(options, upstream, CellFields.END_TIMESTAMP, FieldType.Kind.BIGINT),
            findIfThere(options, upstream, CellFields.CONTINUES, FieldType.Kind.BOOLEAN));
    List<Integer> own =
        Arrays.asList(
            layout.family,
            layout.qualifier,
            layout.timestamp,
            layout.value,
            layout.endTimestamp,
            layout.continues);
    for (int index = 0; index < upstream.fields().size(); index++) {
      if (!own.contains(index) && !keyFields.contains(index)) {
        throw options.invalid(
            "option cell_mode has no place for the field "
                + Excerpt.quoted(upstream.fields().get(index).name())
                + "; drop it, or list it in rowkey_column");
      }
    }
    return layout;
  }

  /** The key's field in a job that names none. */
  static int rowkey(JobOptions options, Upstream upstream) {
    int index = Field.indexOf(upstream.fields(), CellFields.ROWKEY);
    if (index < 0) {
      throw options.invalid(
          "option cell_mode needs a field rowkey, or the key's fields in rowkey_column");
    }
    return index;
  }

  private static int find(
      JobOptions options, Upstream upstream, String name, FieldType.Kind... kinds) {
    int index = Field.indexOf(upstream.fields(), name);
    if (index < 0 || !Arrays.asList(kinds).contains(upstream.fields().get(index).type().kind())) {
      throw options.invalid(
          "option cell_mode needs a field " + name + " of a type in " + Arrays.toString(kinds));
    }
    return index;
  }

  private static int findIfThere(
      JobOptions options, Upstream upstream, String name, FieldType.Kind kind) {
    return Field.indexOf(upstream.fields(), name) < 0 ? -1 : find(options, upstream, name, kind);
  }
}
