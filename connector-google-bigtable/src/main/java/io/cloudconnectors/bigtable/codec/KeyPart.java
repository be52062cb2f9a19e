package io.cloudconnectors.bigtable.codec;

import io.cloudconnectors.bigtable.BigtableOptions;
import io.cloudconnectors.bigtable.Encoding;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.FieldType;
import io.cloudconnectors.core.value.TextForm;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import lombok.Value;

/** A field that is a row key, or one part of it. */
@Value
public class KeyPart implements Serializable {
  private static final long serialVersionUID = 1L;

  Field field;

  /** The field's index in the row. */
  int index;

  /** Whether it is a big-endian number, whose width alone tells where it ends. */
  boolean binary;

  public static List<KeyPart> from(JobOptions options, List<Field> fields, List<Integer> indexes) {
    boolean binary = options.get(BigtableOptions.ROWKEY_ENCODING) == Encoding.BINARY;
    List<KeyPart> parts = new ArrayList<>();
    for (int index : indexes) {
      Field field = fields.get(index);
      FieldType.Kind kind = field.type().storedKind();
      if (kind.isNested() || kind == FieldType.Kind.NULL) {
        throw options.invalid(
            "option rowkey_column cannot take the field "
                + Excerpt.of(field.name())
                + ", which is "
                + field.type());
      }
      parts.add(
          new KeyPart(field, index, binary && kind.isNumber() && kind != FieldType.Kind.DECIMAL));
    }
    return parts;
  }

  /** Text keys are Java's {@code toString}, because tables written by SeaTunnel hold that. */
  public CellForm form() {
    FieldType type = field.type().asKey();
    switch (type.kind()) {
      case STRING:
      case BYTES:
      case VECTOR:
        return CellForm.of(type);
      default:
        return binary
            ? CellForm.of(type)
            : CellForm.text(
                type, type.timeFormat() == null ? Object::toString : TextForm.of(type)::format);
    }
  }

  /** The number of bytes of a {@link #binary} part. */
  public int width() {
    return form().width();
  }
}
