package io.cloudconnectors.core.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.core.contract.Letters;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.option.JobOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.configuration.ReadonlyConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
  private static final long SECOND = 1_000_000_000;

  private static BadRowPolicy policy(String block) {
    List<Option<?>> declared =
        List.of(BadRowPolicy.ON_BAD_ROW, BadRowPolicy.DEAD_LETTER_PATH, BadRowPolicy.MAX_BAD_ROWS);
    return BadRowPolicy.from(
        JobOptions.of("Test sink", declared, ReadonlyConfig.fromMap(Tables.hocon(block))));
  }

  @Test
  void aProgressLineComesAtIntervalsAndCoversOnlyItsOwn() {
    Meters meters = Meters.unwatched();
    Progress progress = new Progress("Test sink", meters, 0);
    meters.add(Meters.Meter.ROWS, 60_000);
    meters.add(Meters.Meter.THROTTLES, 3);
    assertThat(progress.line(29 * SECOND, () -> "waiting")).isEmpty();
    assertThat(progress.line(30 * SECOND, () -> "waiting"))
        .contains("Test sink: 60,000 rows, 2,000 rows/s; 3 requests throttled; waiting");
    assertThat(progress.line(60 * SECOND, () -> "idle"))
        .contains("Test sink: 60,000 rows, 0 rows/s; idle");
  }

  @Test
  void deadLetterOptionsThatCannotWorkAreRefusedAtStart(@TempDir Path directory)
      throws IOException {
    assertThatThrownBy(() -> policy("on_bad_row = dead_letter"))
        .hasMessageContaining("dead_letter_path is required");
    assertThatThrownBy(() -> policy("max_bad_rows = 5"))
        .hasMessageContaining("need on_bad_row = dead_letter");
    assertThatThrownBy(() -> policy("on_bad_row = dead_letter, dead_letter_path = \"s3://bucket\""))
        .hasMessageContaining("not a URL");
    BadRowPolicy underAFile =
        policy(Letters.options(Files.createFile(directory.resolve("file")).resolve("letters")));
    assertThatThrownBy(() -> new DeadLetters(underAFile, "Test sink", Meters.unwatched()))
        .hasMessageContaining("Cannot write to dead_letter_path");
  }

  @Test
  void aFailedCallIsNeverABadRow(@TempDir Path directory) throws IOException {
    ConnectorException denied = ConnectorException.failedCall("denied", null);
    try (DeadLetters letters =
        new DeadLetters(policy(Letters.options(directory)), "Test sink", Meters.unwatched())) {
      assertThatThrownBy(() -> letters.add(denied, json -> {}, new Tally())).isSameAs(denied);
    }
    assertThat(Letters.in(directory)).isEmpty();
  }
}
