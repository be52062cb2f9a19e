package io.cloudconnectors.datahub.codec;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.io.NumberOutput;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.value.FieldType;
import io.cloudconnectors.core.value.FieldType.Kind;
import io.cloudconnectors.core.value.Json;
import io.cloudconnectors.core.value.JsonForm;
import io.cloudconnectors.core.value.Numbers;
import io.cloudconnectors.core.value.TextForm;
import io.cloudconnectors.core.value.TimeZones;
import io.cloudconnectors.core.value.Times;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.function.Function;
import org.apache.seatunnel.api.table.type.BasicType;
import org.jspecify.annotations.Nullable;

/** The writer for each pair of a SeaTunnel type and a DataHub type. */
public final class ValueWriters {
  private static final int MAX_STRING_BYTES = 2 << 20;
  private static final int MAX_DECIMAL_SCALE = 1000;

  // The years 1 to 9999, as the SDK bounds them.
  private static final Instant EARLIEST = Instant.ofEpochSecond(-62_135_798_400L);
  private static final Instant LATEST = Instant.ofEpochSecond(253_402_271_999L);

  private ValueWriters() {}

  /** Returns null if no value of the one type has a place in the other. */
  public static @Nullable ValueWriter of(FieldType from, DataHubType to, ZoneId zone) {
    if (from.kind() == Kind.NULL) {
      return text(TextForm.of(from)::format);
    }
    switch (to) {
      case STRING:
        return text(TextForm.of(from)::format);
      case JSON:
        return text(
            from.kind() == Kind.STRING ? ValueWriters::validJson : JsonForm.of(from)::format);
      case BOOLEAN:
        return bool(from.kind());
      case TIMESTAMP:
        return timestamp(from.kind(), zone);
      default:
        return number(from.kind(), to);
    }
  }

  /** The only value of a BLOB record, from a row's only field; null if it takes JSON. */
  public static @Nullable ValueWriter blob(FieldType from) {
    if (from.kind() == Kind.BYTES) {
      return (value, out) -> out.value((byte[]) value);
    }
    return from.kind() == Kind.STRING ? (value, out) -> out.value((String) value) : null;
  }

  private static ValueWriter text(Function<Object, String> form) {
    return (value, out) -> {
      int bytes = out.value(form.apply(value));
      if (bytes > MAX_STRING_BYTES) {
        throw new BadValueException(
            "the text takes " + bytes + " bytes, and DataHub's limit for a field is 2 MB");
      }
    };
  }

  private static String validJson(Object value) {
    try (JsonParser json = Json.FACTORY.createParser((String) value)) {
      if (json.nextToken() != null && json.skipChildren().nextToken() == null) {
        return (String) value;
      }
    } catch (IOException e) {
      throw Json.unreadable((String) value, e);
    }
    throw new BadValueException(Excerpt.quoted(value) + " is not one JSON value");
  }

  private static @Nullable ValueWriter bool(Kind from) {
    if (from == Kind.BOOLEAN) {
      return (value, out) -> out.value(((Boolean) value).toString());
    }
    TextForm form = TextForm.of(FieldType.of(BasicType.BOOLEAN_TYPE));
    return from == Kind.STRING ? text(value -> form.parse((String) value).toString()) : null;
  }

  private static @Nullable ValueWriter timestamp(Kind from, ZoneId zone) {
    switch (from) {
      case TIMESTAMP:
        return micros(value -> TimeZones.toInstant((LocalDateTime) value, zone));
      case TIMESTAMP_TZ:
        return micros(value -> ((OffsetDateTime) value).toInstant());
      case DATE:
        return micros(value -> ((LocalDate) value).atStartOfDay(zone).toInstant());
      case STRING:
        return micros(value -> Times.toInstant((String) value, zone));
      case BIGINT:
        return micros(value -> Instant.EPOCH.plus((Long) value, ChronoUnit.MICROS));
      default:
        return null;
    }
  }

  private static ValueWriter micros(Function<Object, Instant> toInstant) {
    return (value, out) -> {
      Instant instant = toInstant.apply(value);
      if (instant.isBefore(EARLIEST) || instant.isAfter(LATEST)) {
        throw new BadValueException(
            Excerpt.of(value)
                + " is outside DataHub's TIMESTAMP, which ends at "
                + EARLIEST
                + " and "
                + LATEST
                + "; write it to a STRING field");
      }
      out.value(instant.getEpochSecond() * 1_000_000 + instant.getNano() / 1000);
    };
  }

  private static @Nullable ValueWriter number(Kind from, DataHubType to) {
    if (from == Kind.BOOLEAN) {
      return (value, out) -> out.value((Boolean) value ? 1 : 0);
    }
    if (!from.isNumber() && from != Kind.STRING) {
      return null;
    }
    switch (to) {
      case FLOAT:
        return floating(to, BigDecimal::floatValue);
      case DOUBLE:
        return floating(to, BigDecimal::doubleValue);
      case DECIMAL:
        return (value, out) -> out.value(decimal(value).toPlainString());
      default:
        return whole(from, to.kind());
    }
  }

  private static ValueWriter whole(Kind from, Kind to) {
    // The kinds of whole numbers are declared from narrow to wide.
    boolean alwaysFits = from.compareTo(to) <= 0;
    return (value, out) -> {
      long number =
          alwaysFits && isWhole(value)
              ? ((Number) value).longValue()
              : Numbers.toLong(digits(value), to);
      if (number == Long.MIN_VALUE) {
        throw new BadValueException(
            number + " is out of range for DataHub's BIGINT; write it to a DECIMAL field");
      }
      out.value(number);
    };
  }

  /** Upstream may break its own schema, and a fraction must not be cut for that. */
  private static boolean isWhole(Object value) {
    return value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte;
  }

  /** Takes a number if the nearest of the type is that number, or prints as that number. */
  private static ValueWriter floating(DataHubType to, Function<BigDecimal, Number> nearest) {
    return (value, out) -> {
      if (value instanceof Float
          || (value instanceof Double
              && (to == DataHubType.DOUBLE || !Double.isFinite((Double) value)))) {
        out.value(digits(value));
        return;
      }
      BigDecimal exact = decimal(value);
      Number near = nearest.apply(exact);
      boolean same =
          Double.isFinite(near.doubleValue())
              && (value.equals(near.doubleValue())
                  || exact.compareTo(decimal(near)) == 0
                  || exact.compareTo(new BigDecimal(near.doubleValue())) == 0);
      if (!same) {
        throw new BadValueException(
            Excerpt.of(value) + " does not fit " + to + " exactly; write it to a DECIMAL field");
      }
      out.value(digits(value.equals(-0.0) ? value : near));
    };
  }

  private static BigDecimal decimal(Object value) {
    BigDecimal decimal =
        value instanceof BigDecimal ? (BigDecimal) value : Numbers.toDecimal(digits(value));
    if (Math.abs((long) decimal.scale()) > MAX_DECIMAL_SCALE) {
      throw new BadValueException(Excerpt.of(value) + " has too many digits to be written out");
    }
    return decimal;
  }

  /** Before Java 19, toString is slow on floating-point numbers and may give too many digits. */
  private static String digits(Object value) {
    if (value instanceof Double) {
      return NumberOutput.toString((Double) value, true);
    }
    return value instanceof Float ? NumberOutput.toString((Float) value, true) : value.toString();
  }
}
