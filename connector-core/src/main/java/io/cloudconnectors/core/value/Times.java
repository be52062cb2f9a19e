package io.cloudconnectors.core.value;

import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.Excerpt;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;

/**
 * Reads dates and times from ISO text and its unambiguous cousins: a space or {@code t} for the
 * {@code T}, slashes or dots in a date that begins with its year, single digits, a comma before the
 * fraction. An offset is converted to UTC.
 */
public final class Times {
  private static final int NANO_DIGITS = 9;

  private final String text;
  private int at;
  private ZoneOffset offset = ZoneOffset.UTC;
  private boolean hasOffset;

  private Times(String text) {
    this.text = text.trim();
  }

  /** A date, or a timestamp that is midnight in UTC. */
  static LocalDate toDate(String text) {
    LocalDateTime moment = toTimestamp(text);
    if (!moment.toLocalTime().equals(LocalTime.MIDNIGHT)) {
      throw new BadValueException(
          Excerpt.quoted(text) + " has a time of day, which DATE cannot hold; use TIMESTAMP");
    }
    return moment.toLocalDate();
  }

  static LocalTime toTime(String text) {
    Times scanner = new Times(text);
    try {
      return scanner.timeAndOffset().minusSeconds(scanner.offset.getTotalSeconds());
    } catch (DateTimeException e) {
      throw unreadable(text, "a time such as 13:45:00", e);
    }
  }

  public static LocalDateTime toTimestamp(String text) {
    Times scanner = new Times(text);
    return scanner.dateAndTime().minusSeconds(scanner.offset.getTotalSeconds());
  }

  /** Keeps the text's own offset. */
  static OffsetDateTime toTimestampWithOffset(String text) {
    Times scanner = new Times(text);
    return OffsetDateTime.of(scanner.dateAndTime(), scanner.offset);
  }

  /** The zone applies to text that has no offset. */
  public static Instant toInstant(String text, ZoneId zone) {
    Times scanner = new Times(text);
    LocalDateTime time = scanner.dateAndTime();
    return scanner.hasOffset ? time.toInstant(scanner.offset) : TimeZones.toInstant(time, zone);
  }

  /** Text with an offset is converted to the zone; any other is taken as it stands. */
  public static LocalDateTime toTimestamp(String text, ZoneId zone) {
    Times scanner = new Times(text);
    LocalDateTime time = scanner.dateAndTime();
    return scanner.hasOffset ? LocalDateTime.ofInstant(time.toInstant(scanner.offset), zone) : time;
  }

  private LocalDateTime dateAndTime() {
    try {
      LocalDate date = date();
      if (at == text.length() || (skip('Z') && at == text.length())) {
        hasOffset = !Character.isDigit(text.charAt(at - 1));
        return date.atStartOfDay();
      }
      require(skipSpaces() || skip('T'), "T or a space after the date");
      return date.atTime(timeAndOffset());
    } catch (DateTimeException e) {
      throw unreadable(text, "a date such as 2024-01-31 or 2024-01-31T13:45:00", e);
    }
  }

  private LocalDate date() {
    boolean negative = skip('-');
    boolean signed = negative || skip('+');
    int year = digits(4, signed ? 9 : 4, "a four-digit year first");
    char separator = at < text.length() ? text.charAt(at) : '-';
    boolean separated = skip('-') || skip('/') || skip('.');
    int month = digits(separated ? 1 : 2, 2, "a month");
    require(!separated || skip(separator), "a day");
    int day = digits(separated ? 1 : 2, 2, "a day");
    return LocalDate.of(negative ? -year : year, month, day);
  }

  private LocalTime timeAndOffset() {
    int hour = digits(1, 2, "an hour");
    boolean separated = skip(':');
    int minute = digits(2, 2, "minutes");
    // Without colons, only all six digits tell a time from a year or another number.
    boolean hasSeconds = !separated || skip(':');
    int second = hasSeconds ? digits(2, 2, "seconds") : 0;
    int nano = hasSeconds && (skip('.') || skip(',')) ? fraction() : 0;
    skipSpaces();
    if (at < text.length()) {
      offset = offset(text.substring(at));
      hasOffset = true;
    }
    return LocalTime.of(hour, minute, second, nano);
  }

  private int fraction() {
    int start = at;
    int nano = digits(1, NANO_DIGITS, "a fraction");
    for (int width = at - start; width < NANO_DIGITS; width++) {
      nano *= 10;
    }
    while (isDigit()) {
      require(skip('0'), "nothing finer than a nanosecond");
    }
    return nano;
  }

  private static ZoneOffset offset(String rest) {
    // ZonedDateTime prints its region after the offset, which alone fixes the instant.
    int region = rest.endsWith("]") ? rest.indexOf('[') : -1;
    String id = (region > 0 ? rest.substring(0, region) : rest).toUpperCase(Locale.ROOT);
    return id.equals("UTC") || id.equals("GMT") ? ZoneOffset.UTC : ZoneOffset.of(id);
  }

  private int digits(int fewest, int most, String what) {
    int start = at;
    int value = 0;
    while (at - start < most && isDigit()) {
      value = value * 10 + (text.charAt(at++) - '0');
    }
    require(at - start >= fewest, what);
    return value;
  }

  private boolean isDigit() {
    return at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9';
  }

  private boolean skip(char upperCase) {
    boolean found = at < text.length() && Character.toUpperCase(text.charAt(at)) == upperCase;
    if (found) {
      at++;
    }
    return found;
  }

  private boolean skipSpaces() {
    int start = at;
    while (at < text.length() && text.charAt(at) == ' ') {
      at++;
    }
    return at > start;
  }

  private static void require(boolean found, String what) {
    if (!found) {
      throw new DateTimeException("expected " + what);
    }
  }

  private static BadValueException unreadable(
      String text, String example, DateTimeException cause) {
    return new BadValueException(
        Excerpt.quoted(text) + " is not " + example + " (" + Excerpt.of(cause.getMessage()) + ")");
  }
}
