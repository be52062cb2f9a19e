package io.cloudconnectors.core.value;

import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.Excerpt;
import java.io.Serializable;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import lombok.AccessLevel;
import lombok.AllArgsConstructor;
import lombok.Value;
import lombok.With;

/**
 * How a job wants the values of one date or time field stored: as a number since 1970, or as text
 * of a pattern.
 */
@Value
@AllArgsConstructor(access = AccessLevel.PRIVATE)
public class TimeFormat implements Serializable {
  private static final long serialVersionUID = 1L;

  public static final String EPOCH_SECONDS = "epoch_seconds";
  private static final List<String> EPOCHS =
      Arrays.asList(EPOCH_SECONDS, "epoch_millis", "epoch_micros");
  private static final String ISO_UTC = "iso_utc";
  private static final String ISO_UTC_PATTERN = "uuuu-MM-dd'T'HH:mm:ss.SSSSSSSSS'Z'";
  private static final int NANOS_PER_SECOND = 1_000_000_000;

  /** One of the names above, or a pattern. */
  String text;

  FieldType.Kind kind;

  /** The zone of the values that have none. */
  ZoneId zone;

  /** Whether a value is refused if the format would cut it short. */
  @With boolean exact;

  /** Fails if the text is no format, or cannot be read back as a value of this kind. */
  public static TimeFormat of(String text, FieldType.Kind kind, ZoneId zone) {
    String name = text.toLowerCase(Locale.ROOT).replaceAll("[ -]", "_");
    TimeFormat format =
        new TimeFormat(
            EPOCHS.contains(name) || name.equals(ISO_UTC) ? name : text, kind, zone, false);
    try {
      if (kind == FieldType.Kind.TIME && !format.isPattern()) {
        throw new BadValueException("a TIME is no instant");
      }
      Object sample = format.valueOf(ZonedDateTime.of(2024, 12, 31, 0, 0, 0, 0, zone));
      Objects.requireNonNull(format.parser().apply(format.formatter().apply(sample)));
    } catch (IllegalArgumentException | BadValueException e) {
      throw new BadValueException(
          "takes epoch_seconds, epoch_millis, epoch_micros, iso_utc, default, or a pattern such as \"yyyy-MM-dd HH:mm:ss\" that fits a "
              + kind
              + ", not "
              + Excerpt.quoted(text)
              + " ("
              + e.getMessage()
              + ")");
    }
    return format;
  }

  public boolean isNumber() {
    return EPOCHS.contains(text);
  }

  /** Whether it spells local times as the job says, and not instants in a way that sorts. */
  public boolean isPattern() {
    return !isNumber() && !text.equals(ISO_UTC);
  }

  private long perSecond() {
    return (long) Math.pow(1000, EPOCHS.indexOf(text));
  }

  private DateTimeFormatter pattern() {
    return new DateTimeFormatterBuilder()
        .appendPattern(isPattern() ? text : ISO_UTC_PATTERN)
        .parseDefaulting(ChronoField.ERA, 1)
        .toFormatter(Locale.ENGLISH)
        .withResolverStyle(ResolverStyle.STRICT);
  }

  Function<Object, String> formatter() {
    Function<Object, String> plain = plainFormatter();
    Function<String, Object> back = exact ? parser() : null;
    return value -> {
      try {
        String stored = plain.apply(value);
        if (back != null && !isSame(back.apply(stored), value)) {
          throw new BadValueException(
              value
                  + " is more exact than the format "
                  + Excerpt.of(text)
                  + ", so different rows could get one key; choose a finer one in time_formats");
        }
        return stored;
      } catch (DateTimeException | ArithmeticException e) {
        throw new BadValueException(
            value + " cannot be written as " + Excerpt.of(text) + ": " + e.getMessage());
      }
    };
  }

  private static boolean isSame(Object one, Object other) {
    return one instanceof OffsetDateTime
        ? ((OffsetDateTime) one).isEqual((OffsetDateTime) other)
        : one.equals(other);
  }

  private Function<Object, String> plainFormatter() {
    if (isNumber()) {
      long perSecond = perSecond();
      return value -> {
        Instant instant = instantOf(value);
        return Long.toString(
            Math.addExact(
                Math.multiplyExact(instant.getEpochSecond(), perSecond),
                instant.getNano() / (NANOS_PER_SECOND / perSecond)));
      };
    }
    DateTimeFormatter pattern = pattern();
    if (!isPattern()) {
      return value -> pattern.format(instantOf(value).atOffset(ZoneOffset.UTC));
    }
    // A local time is spelled as it is, even one that the zone skips.
    boolean showsZone = text.replaceAll("'[^']*'", "").matches(".*[XxZzVO].*");
    return value ->
        pattern.format(
            showsZone || kind == FieldType.Kind.TIMESTAMP_TZ
                ? instantOf(value).atZone(zone)
                : (TemporalAccessor) value);
  }

  private Instant instantOf(Object value) {
    switch (kind) {
      case DATE:
        return ((LocalDate) value).atStartOfDay(zone).toInstant();
      case TIMESTAMP:
        return TimeZones.toInstant((LocalDateTime) value, zone);
      case TIMESTAMP_TZ:
        return ((OffsetDateTime) value).toInstant();
      default:
        throw new BadValueException("a TIME is no instant");
    }
  }

  Function<String, Object> parser() {
    Function<String, Object> plain = plainParser();
    return stored -> {
      try {
        return plain.apply(stored.trim());
      } catch (DateTimeException e) {
        throw new BadValueException(
            Excerpt.quoted(stored) + " is no time in the format " + Excerpt.of(text));
      }
    };
  }

  private Function<String, Object> plainParser() {
    if (isNumber()) {
      long perSecond = perSecond();
      return stored -> {
        long count = Numbers.toLong(stored, FieldType.Kind.BIGINT);
        return valueOf(
            Instant.ofEpochSecond(
                    Math.floorDiv(count, perSecond),
                    Math.floorMod(count, perSecond) * (NANOS_PER_SECOND / perSecond))
                .atZone(zone));
      };
    }
    if (!isPattern()) {
      return stored -> valueOf(Times.toInstant(stored, ZoneOffset.UTC).atZone(zone));
    }
    DateTimeFormatter pattern = pattern();
    return stored -> valueOf(pattern.parse(stored));
  }

  /** A text without a time of day means midnight. */
  private Object valueOf(TemporalAccessor parsed) {
    if (kind == FieldType.Kind.TIME) {
      return LocalTime.from(parsed);
    }
    LocalTime time = parsed.query(TemporalQueries.localTime());
    if (time == null && parsed.isSupported(ChronoField.MINUTE_OF_HOUR)) {
      throw new BadValueException("its hours do not tell morning from afternoon; write HH");
    }
    LocalDateTime local = LocalDate.from(parsed).atTime(time == null ? LocalTime.MIDNIGHT : time);
    if (parsed.isSupported(ChronoField.INSTANT_SECONDS)) {
      local = LocalDateTime.ofInstant(Instant.from(parsed), zone);
    }
    if (kind == FieldType.Kind.TIMESTAMP_TZ) {
      return OffsetDateTime.ofInstant(
          parsed.isSupported(ChronoField.INSTANT_SECONDS)
              ? Instant.from(parsed)
              : TimeZones.toInstant(local, zone),
          zone);
    }
    if (kind == FieldType.Kind.DATE
        && !local.equals(local.toLocalDate().atStartOfDay(zone).toLocalDateTime())) {
      throw new BadValueException(
          local + " has a time of day, which DATE cannot hold; use TIMESTAMP");
    }
    return kind == FieldType.Kind.DATE ? local.toLocalDate() : local;
  }
}
