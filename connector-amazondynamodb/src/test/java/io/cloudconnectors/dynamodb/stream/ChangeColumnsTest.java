package io.cloudconnectors.dynamodb.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.core.contract.SourceRun;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.apache.seatunnel.common.constants.JobMode;
import org.junit.jupiter.api.Test;

class ChangeColumnsTest extends StreamedTableTest {
  @Test
  void aStreamOfNewImagesGivesUpsertsAndDeletesByKey() throws Exception {
    service.enableStream(table, "NEW_IMAGE", Duration.ZERO);
    put("key", 1);
    put("key", 2);
    delete("key");
    try (SourceRun run = start(STREAM, null)) {
      assertThat(next(run, 3)).containsExactly("+I1", "+U2", "-Dnull");
      assertThat(run.rows().getLast().getField(0)).isEqualTo("key");
    }
  }

  @Test
  void columnsTellWhenAChangeWasMadeAndWhetherByATtl() throws Exception {
    put("key", 1);
    try (SourceRun run =
        start(
            BOTH
                + ", change_time_column = at, sequence_number_column = number, ttl_delete_column = expired",
            null)) {
      next(run, 2);
      stream.expiring(true);
      delete("key");
      assertThat(next(run, 3)).containsExactly("+I1", "+I1", "-D1");
      assertThat(run.rows())
          .map(row -> row.getField(4) + " " + row.getField(5))
          .containsExactly(
              "null null", "000000000000000000100 false", "000000000000000000200 true");
      assertThat((LocalDateTime) run.rows().getLast().getField(3))
          .isBetween(
              LocalDateTime.now(ZoneOffset.UTC).minusMinutes(1), LocalDateTime.now(ZoneOffset.UTC));
    }
    assertThatThrownBy(() -> build(STREAM + ", change_time_column = id", JobMode.STREAMING))
        .hasMessageContaining("already");
  }

  @Test
  void anArchiveKeepsWhatHasExpired() throws Exception {
    put("key", 1);
    stream.expiring(true);
    delete("key");
    stream.expiring(false);
    put("key", 2);
    delete("key");
    try (SourceRun run = start(STREAM + ", ignore_ttl_deletes = true", null)) {
      assertThat(next(run, 3)).containsExactly("+I1", "+I2", "-D2");
    }
  }
}
