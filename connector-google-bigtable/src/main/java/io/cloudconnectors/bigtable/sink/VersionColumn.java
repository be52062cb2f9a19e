package io.cloudconnectors.bigtable.sink;

import com.google.common.math.LongMath;
import io.cloudconnectors.bigtable.client.TableDefinition;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.sink.Upstream;
import io.cloudconnectors.core.sink.UpstreamZone;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.FieldType;
import io.cloudconnectors.core.value.TimeZones;
import java.io.Serializable;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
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

  /**
   * As microseconds, the numbers between these are in 1970 to 1973. As seconds or milliseconds they
   * are recent, and smaller ones are taken for counters.
   */
  private static final long FIRST_AMBIGUOUS = 100_000_000L;

  private static final long FIRST_MICROS = 100_000_000_000_000L;

  /** The values of {@code version_unit}. */
  enum Unit {
    SECONDS,
    MILLISECONDS,
    MICROSECONDS,
    NANOSECONDS
  }

  Field field;
  int index;
  UpstreamZone zone;

  /** It is null if the job does not say. */
  @Nullable TimeUnit unit;

  static @Nullable VersionColumn from(JobOptions options, Upstream upstream, String table) {
    Unit unit = options.find(BigtableSinkFactory.VERSION_UNIT);
    String name = options.find(BigtableSinkFactory.VERSION_COLUMN);
    if (name == null) {
      if (unit != null) {
        throw options.invalid("option version_unit needs version_column");
      }
      return null;
    }
    int index = upstream.indexOf(options, BigtableSinkFactory.VERSION_COLUMN);
    Field field = upstream.fields().get(index);
    FieldType.Kind kind = field.type().kind();
    if (kind != FieldType.Kind.BIGINT
        && kind != FieldType.Kind.TIMESTAMP
        && kind != FieldType.Kind.TIMESTAMP_TZ) {
      throw options.invalid(
          "option version_column needs a BIGINT or a TIMESTAMP, but "
              + Excerpt.of(name)
              + " is "
              + field.type());
    }
    if (unit != null && kind != FieldType.Kind.BIGINT) {
      throw options.invalid(
          "option version_unit is for a BIGINT, but " + Excerpt.of(name) + " is " + field.type());
    }
    UpstreamZone zone = UpstreamZone.from(options, upstream);
    zone.requireKnown(table, field);
    return new VersionColumn(
        field, index, zone, unit == null ? null : TimeUnit.valueOf(unit.name()));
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
    long micros = value instanceof Long ? counted((Long) value) : sinceEpoch(instant(value));
    if (micros < 0 || micros > LATEST) {
      throw new BadValueException(
          value + " is outside what version_column can be: microseconds from 1970 on");
    }
    return micros;
  }

  private long counted(long number) {
    if (unit != null) {
      return unit.toMicros(number);
    }
    if (number >= FIRST_AMBIGUOUS && number < FIRST_MICROS) {
      throw new BadValueException(
          number
              + " as microseconds is "
              + Instant.EPOCH.plus(number, ChronoUnit.MICROS)
              + "; set version_unit to seconds, milliseconds or microseconds");
    }
    return number;
  }

  private Instant instant(Object value) {
    if (value instanceof LocalDateTime) {
      return TimeZones.toInstant((LocalDateTime) value, zone.id());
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
