package io.cloudconnectors.core.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.failure.BadValueException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeFormatTest {
  private static TextForm form(String type, String format, String zone, boolean key) {
    FieldType plain = FieldType.of(Tables.type(type));
    FieldType formatted =
        plain.withTimeFormat(TimeFormat.of(format, plain.kind(), ZoneId.of(zone)));
    return TextForm.of(key ? formatted.asKey() : formatted);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "timestamp | Epoch Seconds           | +08:00 | 1970-01-01T08:00:05     | 5",
        "timestamp | epoch_millis            | UTC    | 1969-12-31T23:59:59.999 | -1",
        "timestamp | iso_utc                 | +08:00 | 2024-01-02T11:04        | 2024-01-02T03:04:00.000000000Z",
        "timestamp | yyyy-MM-dd HH:mm:ss     | +08:00 | 2024-01-02T03:04        | 2024-01-02 03:04:00",
        "timestamp | yyyy-MM-dd'T'HH:mmXXX   | +08:00 | 2024-01-02T03:04        | 2024-01-02T03:04+08:00",
        "date      | epoch_seconds           | UTC    | 1970-01-02              | 86400",
        "date      | dd MMM yyyy             | UTC    | 2024-02-29              | 29 Feb 2024",
        "time      | HH:mm:ss                | UTC    | 03:04                   | 03:04:00"
      })
  void aValueIsStoredAsTheFormatSaysAndComesBack(
      String type, String format, String zone, String value, String stored) {
    Object typed = TextForm.of(FieldType.of(Tables.type(type))).parse(value);

    assertThat(form(type, format, zone, true).format(typed)).isEqualTo(stored);
    assertThat(form(type, format, zone, false).parse(stored)).isEqualTo(typed);
  }

  @Property(seed = "1", tries = 300)
  void isoTextSortsAsTimeDoes(@ForAll Random random) {
    TextForm iso = form("timestamp", "iso_utc", "UTC", true);
    LocalDateTime earlier =
        LocalDateTime.ofEpochSecond(random.nextLong(0, 1L << 35) / 60 * 60, 0, ZoneOffset.UTC);
    LocalDateTime later = earlier.plusNanos((long) Math.pow(10, random.nextInt(14)));

    assertThat(iso.format(earlier)).isLessThan(iso.format(later)).hasSameSizeAs(iso.format(later));
    assertThat(iso.parse(iso.format(later))).isEqualTo(later);
  }

  @Test
  void aTimeIsCutToItsFormatExceptInAKey() {
    LocalDateTime time = LocalDateTime.of(1970, 1, 1, 0, 0, 5, 999_000_000);

    assertThat(form("timestamp", "epoch_seconds", "UTC", false).format(time)).isEqualTo("5");
    assertThatThrownBy(() -> form("timestamp", "epoch_seconds", "UTC", true).format(time))
        .hasMessageContaining("different rows could get one key");
  }

  @ParameterizedTest
  @CsvSource({
    "timestamp, epoch",
    "timestamp, HH:mm",
    "timestamp, yyyy-MM-dd hh:mm",
    "timestamp, YYYY-MM-dd",
    "date, yyyy-mm-dd",
    "time, epoch_seconds"
  })
  void aFormatThatCouldNotBeReadBackIsRefused(String type, String format) {
    assertThatThrownBy(() -> form(type, format, "UTC", false))
        .isInstanceOf(BadValueException.class)
        .hasMessageContaining("takes epoch_seconds");
  }
}
