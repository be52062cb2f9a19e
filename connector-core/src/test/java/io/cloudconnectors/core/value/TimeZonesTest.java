package io.cloudconnectors.core.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.option.TimeZoneOption;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.apache.seatunnel.api.configuration.ReadonlyConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeZonesTest {
  private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

  private static ZoneId zone(String text) {
    return TimeZoneOption.from(
        JobOptions.of(
            "Test",
            List.of(TimeZoneOption.TIME_ZONE),
            ReadonlyConfig.fromMap(Map.of("time_zone", text))));
  }

  @ParameterizedTest
  @CsvSource({"' asia/shanghai ', Asia/Shanghai", "+8, +08:00", "utc+8, +08:00", "'', Z"})
  void aZoneIsReadAsPeopleTypeIt(String text, ZoneId expected) {
    assertThat(zone(text)).isEqualTo(expected);
  }

  @Test
  void anAbbreviationThatNamesSeveralZonesIsRefused() {
    assertThatThrownBy(() -> zone("CST")).hasMessageContaining("option time_zone must be");
  }

  @ParameterizedTest
  @CsvSource({
    "2024-07-01 12:00, 2024-07-01T10:00:00Z, 2024-07-01T12:00",
    "2024-07-01, 2024-06-30T22:00:00Z, 2024-07-01T00:00",
    "2024-07-01Z, 2024-07-01T00:00:00Z, 2024-07-01T02:00",
    "2024-07-01T12:00+08:00, 2024-07-01T04:00:00Z, 2024-07-01T06:00",
    "2024-10-27 02:30, 2024-10-27T00:30:00Z, 2024-10-27T02:30"
  })
  void theZoneAppliesUnlessTheTextHasAnOffset(String text, Instant instant, LocalDateTime local) {
    assertThat(Times.toInstant(text, BERLIN)).isEqualTo(instant);
    assertThat(Times.toTimestamp(text, BERLIN)).isEqualTo(local);
  }

  @Test
  void aTimeThatTheClocksSkipIsNoInstant() {
    assertThatThrownBy(() -> Times.toInstant("2024-03-31 02:30", BERLIN))
        .hasMessageContaining("does not exist in Europe/Berlin");
  }
}
