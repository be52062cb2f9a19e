package io.cloudconnectors.core.value;

import io.cloudconnectors.core.engine.EngineFeatures;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.ConnectorException;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.Serializable;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import lombok.AccessLevel;
import lombok.AllArgsConstructor;
import lombok.EqualsAndHashCode;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import lombok.With;
import org.apache.seatunnel.api.table.type.ArrayType;
import org.apache.seatunnel.api.table.type.BasicType;
import org.apache.seatunnel.api.table.type.DecimalType;
import org.apache.seatunnel.api.table.type.MapType;
import org.apache.seatunnel.api.table.type.SeaTunnelDataType;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;
import org.jspecify.annotations.Nullable;

/** A SeaTunnel type as codecs plan with it, the same on every version of SeaTunnel. */
@AllArgsConstructor(access = AccessLevel.PRIVATE)
@EqualsAndHashCode
@SuppressWarnings("serial") // Its collections are the JDK's, which are serializable.
public final class FieldType implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Each kind, with the class of its values. */
  @RequiredArgsConstructor
  public enum Kind {
    NULL(Void.class),
    BOOLEAN(Boolean.class),
    TINYINT(Byte.class),
    SMALLINT(Short.class),
    INT(Integer.class),
    BIGINT(Long.class),
    FLOAT(Float.class),
    DOUBLE(Double.class),
    DECIMAL(BigDecimal.class),
    STRING(String.class),
    BYTES(byte[].class),
    DATE(LocalDate.class),
    TIME(LocalTime.class),
    TIMESTAMP(LocalDateTime.class),
    TIMESTAMP_TZ(OffsetDateTime.class),
    /** Any dense vector. A sparse one is a MAP from INT to FLOAT. */
    VECTOR(ByteBuffer.class),
    ARRAY(Object[].class),
    MAP(Map.class),
    ROW(SeaTunnelRow.class);

    private final Class<?> valueClass;

    public boolean isNumber() {
      return Number.class.isAssignableFrom(valueClass);
    }

    public boolean isTime() {
      return this == DATE || this == TIME || this == TIMESTAMP || this == TIMESTAMP_TZ;
    }

    public boolean isNested() {
      return this == ARRAY || this == MAP || this == ROW;
    }
  }

  @Getter private final Kind kind;

  /** A ROW's members; the element of an ARRAY or a FLOAT_VECTOR; a MAP's key and value. */
  @Getter private final List<Field> fields;

  /** Only a DECIMAL has this. */
  @Getter private final int precision;

  @Getter private final int scale;

  /** It is null unless the job has chosen how this date or time is stored. */
  @Getter @With private final @Nullable TimeFormat timeFormat;

  private FieldType(Kind kind, List<Field> fields, int precision, int scale) {
    this(kind, fields, precision, scale, null);
  }

  public static FieldType of(SeaTunnelDataType<?> type) {
    // The switch is on names, since some of these types are missing from some versions.
    String name = type.getSqlType().name();
    switch (name) {
      case "DECIMAL":
        DecimalType decimal = (DecimalType) type;
        return new FieldType(
            Kind.DECIMAL, Collections.emptyList(), decimal.getPrecision(), decimal.getScale());
      case "ARRAY":
        return composed(Kind.ARRAY, EngineFeatures.elementType((ArrayType<?, ?>) type));
      case "MAP":
        MapType<?, ?> map = (MapType<?, ?>) type;
        return composed(Kind.MAP, map.getKeyType(), map.getValueType());
      case "FLOAT_VECTOR":
        return composed(Kind.VECTOR, BasicType.FLOAT_TYPE);
      case "SPARSE_FLOAT_VECTOR":
        return composed(Kind.MAP, BasicType.INT_TYPE, BasicType.FLOAT_TYPE);
      case "ROW":
        SeaTunnelRowType row = (SeaTunnelRowType) type;
        List<Field> members = new ArrayList<>();
        for (int i = 0; i < row.getTotalFields(); i++) {
          members.add(new Field(row.getFieldName(i), of(row.getFieldType(i))));
        }
        return rowOf(members);
      default:
        return composed(name.endsWith("_VECTOR") ? Kind.VECTOR : kindNamed(name));
    }
  }

  private static Kind kindNamed(String name) {
    return Arrays.stream(Kind.values())
        .filter(kind -> kind.name().equals(name))
        .findAny()
        .orElseThrow(() ->
            ConnectorException.invalidJob(
                "The type " + name + " is not supported; cast the field to another"));
  }

  private static FieldType composed(Kind kind, SeaTunnelDataType<?>... parts) {
    List<Field> fields = new ArrayList<>();
    for (SeaTunnelDataType<?> part : parts) {
      fields.add(new Field("", of(part)));
    }
    return new FieldType(kind, fields, 0, 0);
  }

  public static FieldType rowOf(List<Field> members) {
    return new FieldType(Kind.ROW, members, 0, 0);
  }

  /** Checkpoints keep these bytes, so every later release must read them. */
  public static void writeFields(DataOutput out, List<Field> fields) throws IOException {
    out.writeInt(fields.size());
    for (Field field : fields) {
      out.writeUTF(field.name());
      out.writeUTF(field.type().kind.name());
      out.writeInt(field.type().precision);
      out.writeInt(field.type().scale);
      writeFields(out, field.type().fields);
    }
  }

  public static List<Field> readFields(DataInput in) throws IOException {
    List<Field> fields = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      String name = in.readUTF();
      Kind kind = Kind.valueOf(in.readUTF());
      int precision = in.readInt();
      int scale = in.readInt();
      fields.add(new Field(name, new FieldType(kind, readFields(in), precision, scale)));
    }
    return fields;
  }

  /** The type of an ARRAY's elements or a MAP's values. */
  public FieldType element() {
    return fields.get(fields.size() - 1).type();
  }

  /** Whether it is a vector whose bytes are big-endian floats. */
  public boolean isFloatVector() {
    return kind == Kind.VECTOR && !fields.isEmpty();
  }

  /** The kind of what is stored, which for a time may be a number. */
  public Kind storedKind() {
    return timeFormat != null && timeFormat.isNumber() ? Kind.BIGINT : kind;
  }

  /** The same type for a part of a key, where a time must not be cut short. */
  public FieldType asKey() {
    return timeFormat == null ? this : withTimeFormat(timeFormat.withExact(true));
  }

  /** The type of a MAP's keys. */
  public FieldType key() {
    return fields.get(0).type();
  }

  /** An ARRAY's value. Engines cast it, so it must be of the elements' own class. */
  public Object[] toArray(List<?> elements) {
    return elements.toArray((Object[]) Array.newInstance(element().valueClass(), elements.size()));
  }

  private Class<?> valueClass() {
    return kind == Kind.ARRAY ? element().arrayClass() : kind.valueClass;
  }

  /** The class of an array of this type's values. */
  Class<?> arrayClass() {
    return Array.newInstance(valueClass(), 0).getClass();
  }

  /** The fault behind a ClassCastException: an upstream plugin broke its own schema. */
  public BadValueException mismatch(Object value) {
    return new BadValueException(
        "the schema says " + this + ", but upstream sent a " + value.getClass().getSimpleName());
  }

  @Override
  public String toString() {
    switch (kind) {
      case DECIMAL:
        return "DECIMAL(" + precision + ", " + scale + ")";
      case ARRAY:
        return "ARRAY<" + element() + ">";
      case MAP:
        return "MAP<" + key() + ", " + element() + ">";
      default:
        return kind.name();
    }
  }
}
