package io.cloudconnectors.dynamodb.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cloudconnectors.core.contract.Letters;
import io.cloudconnectors.core.contract.SourceRun;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.source.Cursor;
import io.cloudconnectors.core.source.RowBatch;
import io.cloudconnectors.core.source.Split;
import io.cloudconnectors.core.source.runtime.PipelineSource;
import io.cloudconnectors.core.standin.Faults;
import io.cloudconnectors.dynamodb.DynamoDbOptions;
import io.cloudconnectors.dynamodb.client.TableAddress;
import io.cloudconnectors.dynamodb.client.TableClient;
import io.cloudconnectors.dynamodb.standin.Reply;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.apache.seatunnel.api.configuration.ReadonlyConfig;
import org.apache.seatunnel.common.constants.JobMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

class StreamFailureTest extends StreamedTableTest {
  @Test
  void aTrimmedPositionFailsAndSaysWhatWasMissed() throws Exception {
    put("a", 1);
    SourceRun.State state;
    try (SourceRun run = start(STREAM, null)) {
      next(run, 1);
      state = run.checkpoint();
    }
    put("a", 2);
    stream.trim();
    assertFails(start(STREAM, state), table, "shardId-", "sequence number 0", "were missed");
  }

  @Test
  void aShardThatCameAndWentUnseenFailsTheJob() throws Exception {
    stream.rollOver();
    PipelineSource source = build(STREAM + ", read_timeout_ms = 1900", JobMode.STREAMING);
    stream.trim();
    assertFails(new SourceRun(source, 1, null), table, "shardId-", "before 2", "were missed");
  }

  @ParameterizedTest
  @CsvSource({"23, false", "25, true"})
  void trimmingBeforeTheFirstOwedRecordIsALossOnlyAfterADay(int hours, boolean lost)
      throws Exception {
    stream = service.enableStream(table, IMAGES, Duration.ofHours(26));
    StreamStart start =
        new StreamStart(stream.arn(), Instant.now().minus(Duration.ofHours(hours)), false);
    service.load(table, Tables.ledgerRows(9));
    JobOptions options =
        JobOptions.of("test", DynamoDbOptions.ALL, ReadonlyConfig.fromMap(service.connection()));
    try (TableClient client =
        TableAddress.from(options, table, RetryPolicy.within(9_000, "timeout")).open()) {
      Split split = start.split(stream.shardIds().get(0), List.of());
      Function<Split, Cursor> open =
          at ->
              new ShardCursor(
                  client.stream(stream.arn()),
                  start,
                  new ChangeLayout((json, page) -> null, List.of("id"), false),
                  at,
                  null,
                  new StreamOptions(Duration.ZERO, false, Map.of()));
      if (lost) {
        assertThatThrownBy(() -> open.apply(split).fetch(new RowBatch()))
            .hasMessageContaining("were missed");
        return;
      }
      Cursor restored =
          open.apply(
              split.withPosition(
                  Objects.requireNonNull(open.apply(split).fetch(new RowBatch()).position())));
      stream.trim();
      assertThat(
              client.stream(stream.arn())
                  .table()
                  .retries()
                  .call("read", () -> restored.fetch(new RowBatch()))
                  .rows())
          .isEmpty();
    }
  }

  @Test
  void aReplacedStreamIsReadToItsEndAndThenFailsTheJob() throws Exception {
    SourceRun.State state;
    try (SourceRun run = start(STREAM, null)) {
      state = run.checkpoint();
    }
    put("a", 1);
    stream.disable();
    put("a", 2);
    service.enableStream(table);
    put("a", 3);
    SourceRun run = start(STREAM, state);
    assertFails(run, stream.arn(), "was disabled", "snapshot_and_stream");
    assertThat(shown(run)).containsExactly("+I1");
  }

  @Test
  void aStreamThatIsBeingEnabledIsWaitedFor() {
    AtomicInteger listings = new AtomicInteger();
    service.intercept((operation, request, real) -> {
      Reply reply = real.call();
      if (operation.equals("DescribeStream") && listings.incrementAndGet() < 3) {
        ((ObjectNode) reply.body().get("StreamDescription")).put("StreamStatus", "ENABLING");
      }
      return reply;
    });
    build(BOTH, JobMode.STREAMING);
    assertThat(listings).hasValue(3);
  }

  @Test
  void aBadOldImageIsRecordedAndKeepsNoChangeFromTheMirror(@TempDir Path letters) throws Exception {
    Map<String, AttributeValue> bad = Map.of("id", fromS("a"), "version", fromN("0.5"));
    service.put(table, List.of(bad));
    put("a", 1);
    service.put(table, List.of(bad));
    delete("a");
    try (SourceRun run = start(Letters.options(letters) + STREAM, null)) {
      assertThat(next(run, 2)).containsExactly("+I1", "-Dnull");
      assertThat(run.rows()).allMatch(row -> row.getField(0).equals("a"));
    }
    List<String> events = new ArrayList<>();
    for (String line : Letters.in(letters)) {
      events.add(Reply.JSON.readTree(line).at("/record/eventName").asText());
    }
    assertThat(events).containsExactly("INSERT", "MODIFY", "MODIFY", "REMOVE");
  }

  @Test
  void aValueThatDoesNotFitFailsWithItsKey() throws Exception {
    service.put(table, List.of(Map.of("id", fromS("a"), "version", fromN("0.5"))));
    assertFails(start(STREAM, null), table, "key (a), field version: 0.5 has a fraction");
  }

  @ParameterizedTest
  @ValueSource(strings = {"KEYS_ONLY", "OLD_IMAGE"})
  void aStreamWithoutNewImagesFillsOnlyKeyFields(String viewType) throws Exception {
    service.enableStream(table, viewType, Duration.ZERO);
    assertThatThrownBy(() -> build(STREAM, JobMode.STREAMING))
        .hasMessageContainingAll(viewType, IMAGES);
    put("a", 1);
    put("a", 2);
    delete("a");
    try (SourceRun run = start(STREAM + ", schema { fields { id = string } }", null)) {
      assertThat(next(run, 4)).containsExactly("+Ia", "-Ua", "+Ua", "-Da");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "read_mode = stream | BATCH | job.mode",
        "start_mode = latest | STREAMING | needs read_mode = stream",
        BOTH + ", start_mode = latest | STREAMING | needs read_mode = stream",
        BOTH + ", consistent_read = false | STREAMING | could miss a write",
        STREAM + ", schema { fields { version = int } } | STREAMING | add [id] to the schema"
      })
  void whatCannotWorkIsRefusedAtStart(String options, JobMode mode, String reason) {
    assertThatThrownBy(() -> build(options, mode)).hasMessageContaining(reason);
  }

  @Test
  void aTableWithoutAStreamOrARoleThatCannotSeeItIsRefusedAtStart() {
    stream.disable();
    assertThatThrownBy(() -> build(BOTH, JobMode.STREAMING))
        .hasMessageContainingAll("has no stream", IMAGES);
    service.inject(Faults.NONE.withDescribeDenied(true));
    assertThatThrownBy(() -> build(BOTH, JobMode.STREAMING))
        .hasMessageContaining("dynamodb:DescribeTable");
  }

  @ParameterizedTest
  @CsvSource({"read_mode = snapshot, " + STREAM, STREAM + ", read_mode = snapshot"})
  void aCheckpointOfAnotherReadModeIsRefused(String first, String second) throws Exception {
    SourceRun.State state;
    try (SourceRun run = start(first, null)) {
      state = run.checkpoint();
    }
    assertThatThrownBy(() -> start(second, state))
        .hasMessageContaining("The checkpoint is of a job that");
  }
}
