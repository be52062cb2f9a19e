package io.cloudconnectors.datahub.codec;

import io.cloudconnectors.core.value.FieldType;
import java.util.Arrays;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.table.type.BasicType;
import org.apache.seatunnel.api.table.type.DecimalType;
import org.apache.seatunnel.api.table.type.LocalTimeType;
import org.apache.seatunnel.api.table.type.SeaTunnelDataType;

/** The types of a TUPLE topic's fields. On the wire every value is text. */
@RequiredArgsConstructor
public enum DataHubType {
  TINYINT(FieldType.Kind.TINYINT),
  SMALLINT(FieldType.Kind.SMALLINT),
  INTEGER(FieldType.Kind.INT),
  BIGINT(FieldType.Kind.BIGINT),
  FLOAT(FieldType.Kind.FLOAT),
  DOUBLE(FieldType.Kind.DOUBLE),
  DECIMAL(FieldType.Kind.DECIMAL),
  BOOLEAN(FieldType.Kind.BOOLEAN),
  /** Microseconds since the epoch. */
  TIMESTAMP(FieldType.Kind.TIMESTAMP),
  STRING(FieldType.Kind.STRING),
  JSON(FieldType.Kind.STRING);

  @Getter private final FieldType.Kind kind;

  /** The type of a new topic's field. Never JSON, on which older clients fail. */
  public static DataHubType holding(FieldType type) {
    return Arrays.stream(values())
        .filter(own -> own.kind == type.kind())
        .findFirst()
        .orElse(STRING);
  }

  /** Whether a field of this type takes every value of that one, and means the same by it. */
  public boolean holdsAll(FieldType type) {
    DataHubType own = holding(type);
    boolean wider =
        own.compareTo(this) < 0
            && (compareTo(BIGINT) <= 0
                || (this == DECIMAL && own.compareTo(BIGINT) <= 0)
                || (this == DOUBLE && own == FLOAT));
    return own == this || wider || this == STRING || (this == JSON && own == STRING);
  }

  /** The type of a field that is read without a schema. The service declares no precision. */
  public SeaTunnelDataType<?> natural() {
    switch (this) {
      case TINYINT:
        return BasicType.BYTE_TYPE;
      case SMALLINT:
        return BasicType.SHORT_TYPE;
      case INTEGER:
        return BasicType.INT_TYPE;
      case BIGINT:
        return BasicType.LONG_TYPE;
      case FLOAT:
        return BasicType.FLOAT_TYPE;
      case DOUBLE:
        return BasicType.DOUBLE_TYPE;
      case DECIMAL:
        return new DecimalType(38, 18);
      case BOOLEAN:
        return BasicType.BOOLEAN_TYPE;
      case TIMESTAMP:
        return LocalTimeType.LOCAL_DATE_TIME_TYPE;
      default:
        return BasicType.STRING_TYPE;
    }
  }
}
