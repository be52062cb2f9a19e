package io.cloudconnectors.datahub.codec;

import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.value.FieldType;
import io.cloudconnectors.core.value.FieldType.Kind;
import io.cloudconnectors.core.value.JsonForm;
import io.cloudconnectors.core.value.Numbers;
import io.cloudconnectors.core.value.TextForm;
import io.cloudconnectors.core.value.Times;
import io.cloudconnectors.core.value.Utf8;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.apache.seatunnel.api.table.type.BasicType;
import org.jspecify.annotations.Nullable;

/** The reader for each pair of a DataHub type and a SeaTunnel type. */
public final class ValueReaders {
  private static final int LONGEST_PLAIN_NUMBER = 48;
  private static final FieldType BIGINT = FieldType.of(BasicType.LONG_TYPE);

  private ValueReaders() {}

  /** Returns null if no value of the one type has a place in the other. */
  public static @Nullable ValueReader of(DataHubType from, FieldType to, ZoneId zone) {
    switch (from) {
      case STRING:
        return to.kind() == Kind.TIMESTAMP
            ? text(text -> Times.toTimestamp(text, zone))
            : parsed(to);
      case JSON:
        return to.kind() == Kind.STRING ? Utf8::decode : json(to);
      case TIMESTAMP:
        return timestamp(to, zone);
      case BOOLEAN:
        return to.kind() == Kind.BOOLEAN || to.kind() == Kind.STRING ? parsed(to) : null;
      default:
        if (from == DataHubType.DECIMAL && to.kind() == Kind.DECIMAL) {
          return number(Numbers.keepingScale(to), to);
        }
        if (to.kind() == Kind.BOOLEAN) {
          return then(number(BIGINT), ValueReaders::toBoolean);
        }
        return to.kind().isNumber() || to.kind() == Kind.STRING ? parsed(to) : null;
    }
  }

  public static ValueReader bytes() {
    return (bytes, from, length) -> Arrays.copyOfRange(bytes, from, from + length);
  }

  public static ValueReader json(FieldType to) {
    JsonForm form = JsonForm.of(to);
    return text(text -> text.trim().equals("null") ? null : form.parse(text));
  }

  private static ValueReader parsed(FieldType to) {
    if (to.kind() == Kind.STRING) {
      return Utf8::decode;
    }
    return to.kind().isNumber() ? number(to) : text(TextForm.of(to)::parse);
  }

  private static ValueReader text(Function<String, @Nullable Object> parser) {
    return (bytes, from, length) -> parser.apply(Utf8.decode(bytes, from, length));
  }

  private static ValueReader number(FieldType to) {
    return number(Numbers.parser(to), to);
  }

  /** Makes no string of an ordinary number: one that is short and ends in a digit. */
  private static ValueReader number(Numbers.Parser parser, FieldType to) {
    ValueReader unusual = text(TextForm.of(to)::parse);
    char[] chars = new char[LONGEST_PLAIN_NUMBER];
    return (bytes, from, length) -> {
      if (length == 0 || length > chars.length || bytes[from + length - 1] > '9') {
        return unusual.read(bytes, from, length);
      }
      int bits = 0;
      for (int i = 0; i < length; i++) {
        bits |= bytes[from + i];
        chars[i] = (char) bytes[from + i];
      }
      return bits < 0 ? unusual.read(bytes, from, length) : parser.parse(chars, 0, length);
    };
  }

  private static Object toBoolean(long number) {
    if (number != 0 && number != 1) {
      throw new BadValueException(number + " is neither 0 nor 1, so it is no BOOLEAN");
    }
    return number == 1;
  }

  private static @Nullable ValueReader timestamp(FieldType to, ZoneId zone) {
    ValueReader micros = number(BIGINT);
    switch (to.kind()) {
      case BIGINT:
        return micros;
      case TIMESTAMP:
        return then(micros, value -> local(value, zone));
      case TIMESTAMP_TZ:
        return then(micros, value -> OffsetDateTime.ofInstant(instant(value), zone));
      case STRING:
        return then(micros, value -> OffsetDateTime.ofInstant(instant(value), zone).toString());
      case DATE:
        return then(micros, value -> date(value, zone));
      default:
        return null;
    }
  }

  private static ValueReader then(ValueReader whole, LongFunction<Object> convert) {
    return (bytes, from, length) ->
        convert.apply((Long) Objects.requireNonNull(whole.read(bytes, from, length)));
  }

  private static Instant instant(long micros) {
    return Instant.ofEpochSecond(micros / 1_000_000, micros % 1_000_000 * 1000);
  }

  private static LocalDateTime local(long micros, ZoneId zone) {
    return LocalDateTime.ofInstant(instant(micros), zone);
  }

  private static LocalDate date(long micros, ZoneId zone) {
    LocalDate date = local(micros, zone).toLocalDate();
    if (!date.atStartOfDay(zone).toInstant().equals(instant(micros))) {
      throw new BadValueException(
          local(micros, zone) + " has a time of day, which DATE cannot hold; use TIMESTAMP");
    }
    return date;
  }
}
