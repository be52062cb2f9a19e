package io.cloudconnectors.core.sink.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.sink.Entry;
import io.cloudconnectors.core.sink.SinkSession;
import io.cloudconnectors.core.sink.buffer.PendingEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UpdateJoinerTest {
  /** Each call's entries, as their rows' kinds and keys. */
  private final List<String> written = new ArrayList<>();

  private UpdateJoiner joiner(SinkSession.ChangelogMode mode) {
    return new UpdateJoiner(
        mode,
        row ->
            new PendingEntry(
                new Entry(row.getField(0), shown(row).getBytes(UTF_8), 1, false), null),
        (entry, secondHalf) ->
            written.add(shown(entry) + (secondHalf == null ? "" : shown(secondHalf))));
  }

  private static String shown(SeaTunnelRow row) {
    return row.getRowKind().shortString() + row.getField(0);
  }

  private static String shown(PendingEntry pending) {
    return new String(pending.entry().bytes(), UTF_8) + (pending.firstHalf() ? "&" : "");
  }

  private static SeaTunnelRow row(String shown) {
    RowKind kind =
        Stream.of(RowKind.values())
            .filter(each -> shown.startsWith(each.shortString()))
            .findAny()
            .orElseThrow();
    return Tables.row(kind, shown.substring(2));
  }

  @ParameterizedTest
  @CsvSource({
    "APPLY, -Ua +Ua, +Ua",
    "APPLY, -Ua +Ub, -Ua +Ub",
    "APPLY, -Ua -Ub +Ub +Ia, -Ua +Ub +Ia",
    "UPSERT_ONLY, -Ua +Ub -Db, +Ub",
    "RECORD, -Ua +Ua -Ub +Uc -Dc, -Ua&+Ua -Ub +Uc -Dc"
  })
  void onlyTheHalvesOfOneKeyAreJoinedWhereverCheckpointsFall(
      SinkSession.ChangelogMode mode, String rows, String expected) {
    UpdateJoiner joiner = joiner(mode);

    for (String each : rows.split(" ")) {
      joiner.write(row(each));
      joiner.checkpoint(0);
    }

    assertThat(String.join(" ", written)).isEqualTo(expected);
  }

  @Test
  void aHalfThatNothingFollowsIsWrittenAfterTwoMinutes() {
    UpdateJoiner joiner = joiner(SinkSession.ChangelogMode.APPLY);
    joiner.write(row("-Ua"));

    joiner.checkpoint(TimeUnit.SECONDS.toNanos(10));
    joiner.checkpoint(TimeUnit.SECONDS.toNanos(129));
    assertThat(written).isEmpty();

    joiner.checkpoint(TimeUnit.SECONDS.toNanos(130));
    assertThat(written).containsExactly("-Ua");
    assertThat(joiner.heldRow()).isNull();
  }
}
