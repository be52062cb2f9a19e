package io.cloudconnectors.bigtable.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.bigtable.admin.v2.models.ModifyColumnFamiliesRequest;
import com.google.cloud.bigtable.admin.v2.models.Type;
import io.cloudconnectors.core.contract.SourceRun;
import io.cloudconnectors.core.standin.Faults;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class StreamStartTest extends StreamTest {
  @Test
  void theEarliestStartKeepsItsDistanceFromAnUnknownRetention() throws Exception {
    stream.enabledAt(Instant.now().minus(Duration.ofDays(3)));
    set("key", "a:x", 1000, "1");
    service.inject(Faults.NONE.withDescribeDenied(true));

    try (SourceRun run = new SourceRun(build(CELLS + "read_mode = stream"), 1, null)) {
      assertThat(next(run, 1)).containsExactly("+I[key, a, x, 1000, 1, null, false]");
    }
  }

  @Test
  void aPositionThatHasAgedOutFailsTheJob() throws Exception {
    SourceRun.State state;
    try (SourceRun run = new SourceRun(build(CELLS + "read_mode = stream"), 1, null)) {
      state = run.checkpoint();
    }
    set("key", "a:x", 1000, "missed");
    stream.expire();
    assertThatThrownBy(
            () -> {
              try (SourceRun run = new SourceRun(build(CELLS + "read_mode = stream"), 1, state)) {
                run.toEnd();
              }
            })
        .hasMessageContainingAll("retention", "snapshot_and_stream");
  }

  @Test
  void whatCannotBeFollowedIsRefusedAtTheStartByName() {
    assertThatThrownBy(() -> build(CELLS + "read_mode = stream, app_profile_id = anywhere"))
        .hasMessageContainingAll("app profile anywhere", "single cluster");
    assertThatThrownBy(() -> build(CELLS + "read_mode = stream, rowkey_regex = a"))
        .hasMessageContaining("rowkey_regex needs read_mode = snapshot");
    assertThatThrownBy(() -> build("read_mode = stream, schema { " + columns("a:x string") + " }"))
        .hasMessageContaining("need its key");
    service
        .admin()
        .modifyFamilies(ModifyColumnFamiliesRequest.of(table).addFamily("sums", Type.int64Sum()));
    assertThatThrownBy(() -> build(CELLS + "read_mode = stream"))
        .hasMessageContaining("[sums] are aggregates");
    table = newLedger();
    assertThatThrownBy(() -> build(CELLS + "read_mode = stream"))
        .hasMessageContaining(table + " has no change stream");
  }
}
