package io.cloudconnectors.bigtable.sink;

import com.google.common.math.LongMath;
import io.cloudconnectors.bigtable.client.TableDefinition;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.option.TimeZoneOption;
import io.cloudconnectors.core.sink.Upstream;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.FieldType;
import io.cloudconnectors.core.value.TimeZones;
import java.io.Serializable;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.concurrent.TimeUnit;
import lombok.Value;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/** The field that gives a row's cells their timestamp. */
@Value
class VersionColumn implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Leaves room for the exclusive end of a range that holds it. */
  private static final long LATEST = Long.MAX_VALUE - 2 * TableDefinition.MILLISECOND;

  Field field;
  int index;
  ZoneId zone;

  static @Nullable VersionColumn from(JobOptions options, Upstream upstream) {
    String name = options.find(BigtableSinkFactory.VERSION_COLUMN);
    if (name == null) {
      return null;
    }
    int index = upstream.indexOf(options, BigtableSinkFactory.VERSION_COLUMN);
    Field field = upstream.fields().get(index);
    FieldType.Kind kind = field.type().kind();
    if (kind != FieldType.Kind.BIGINT
        && kind != FieldType.Kind.TIMESTAMP
        && kind != FieldType.Kind.TIMESTAMP_TZ) {
      throw options.invalid(
          "option version_column needs a BIGINT of microseconds or a TIMESTAMP, but "
              + Excerpt.of(name)
              + " is "
              + field.type());
    }
    return new VersionColumn(field, index, TimeZoneOption.from(options));
  }

  /** The row's version in microseconds since 1970. */
  long micros(SeaTunnelRow row) {
    try {
      return micros(row.getField(index));
    } catch (BadValueException e) {
      throw e.in(field.name());
    }
  }

  private long micros(@Nullable Object value) {
    if (value == null) {
      throw new BadValueException("version_column must not be null");
    }
    long micros = value instanceof Long ? (Long) value : sinceEpoch(instant(value));
    if (micros < 0 || micros > LATEST) {
      throw new BadValueException(
          value + " is outside what version_column can be: microseconds from 1970 on");
    }
    return micros;
  }

  private Instant instant(Object value) {
    if (value instanceof LocalDateTime) {
      return TimeZones.toInstant((LocalDateTime) value, zone);
    }
    if (value instanceof OffsetDateTime) {
      return ((OffsetDateTime) value).toInstant();
    }
    throw field.type().mismatch(value);
  }

  private static long sinceEpoch(Instant instant) {
    return LongMath.saturatedAdd(
        TimeUnit.SECONDS.toMicros(instant.getEpochSecond()), instant.getNano() / 1000);
  }
}
