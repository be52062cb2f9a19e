package io.cloudconnectors.datahub;

import static io.cloudconnectors.core.contract.Tables.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.core.contract.SourceRun;
import io.cloudconnectors.core.source.runtime.PipelineSource;
import io.cloudconnectors.datahub.standin.Refusal;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.seatunnel.common.constants.JobMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What Alibaba's clients expect of the service, beyond its documented calls. */
class ServiceRulesTest extends DataHubTest {
  private void refuseOnce(String permission, String code) {
    AtomicBoolean due = new AtomicBoolean(true);
    service
        .mock()
        .watch(needed -> {
          if (needed.equals(permission) && due.getAndSet(false)) {
            throw new Refusal(code, "Not now.");
          }
        });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "BadGateway",
        "NoSuchShard",
        "TopicOffline",
        "ExpiredAccessToken",
        "ACodeOfTomorrow"
      })
  void everyErrorOutsideTheFatalOnesIsTriedAgain(String code) throws Exception {
    for (String permission : List.of("GetTopic", "ListShard", "PutRecords", "GetRecords")) {
      String topic = newTopic("n BIGINT");
      refuseOnce(permission, code);

      write(topic, "late_write_ms = 0", "n = int", row(1));

      assertThat(read(topic, "")).hasSize(1);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"lz4", "deflate"})
  void aCompressedErrorIsRead(String compression) {
    String topic = newTopic("n BIGINT");
    refuseOnce("PutRecords", "OperationDenied");

    assertThatThrownBy(() -> write(topic, "compression = " + compression, "n = int", row(1)))
        .hasMessageContaining("OperationDenied: Not now.");
  }

  @Test
  void aTopicWithASchemaRegistryIsRefusedAtStart() {
    String topic = newTopic("n BIGINT");
    service.mock().topic(topic).enableSchemaRegistry();

    assertThatThrownBy(() -> build(topic, "", JobMode.BATCH))
        .hasMessageContainingAll(topic, "schema registry");
    assertThatThrownBy(() -> write(topic, "", "n = int", row(1)))
        .hasMessageContainingAll(topic, "schema registry");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void earliestGoesOnIfItsFirstRecordExpiresBeforeItIsRead(boolean silently) throws Exception {
    String topic = newTopic("n BIGINT");
    service.mock().topic(topic).skipExpired("0", silently);
    List.of("1", "2").forEach(number -> put(topic, number));
    PipelineSource source = build(topic, "", JobMode.BATCH);
    AtomicInteger calls = new AtomicInteger();
    service
        .mock()
        .watch(_ -> {
          // The first call finds the oldest record, and the second reads it.
          if (calls.incrementAndGet() == 2) {
            service.mock().topic(topic).trim("0", 1);
          }
        });

    try (SourceRun run = new SourceRun(source, 1, null)) {
      assertThat(run.toEnd()).extracting(row -> row.getField(0)).containsExactly(2L);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aBatchJobWhoseLastRecordsNeverComeFailsInTime(int given) throws Exception {
    String topic = newTopic("n BIGINT");
    List.of("1", "2").forEach(number -> put(topic, number));
    PipelineSource source = build(topic, "read_timeout_ms = 500", JobMode.BATCH);
    service.mock().topic(topic).withhold("0", given);

    SourceRun run = new SourceRun(source, 1, null);
    assertThatThrownBy(run::toEnd).hasMessageContainingAll("read_timeout_ms", "withholds");
    assertThatThrownBy(run::close).hasMessageContaining("withholds");
  }

  @ParameterizedTest
  @CsvSource({
    "nan, NaN",
    "-nan, NaN",
    "inf, Infinity",
    "+Inf, Infinity",
    "-Inf, -Infinity",
    "-INFINITY, -Infinity"
  })
  void otherSdksSpellingsOfNonFiniteNumbersAreRead(String stored, double expected)
      throws Exception {
    String topic = newTopic("d DOUBLE", "f FLOAT");
    put(topic, stored, stored);

    assertThat(read(topic, "").getFirst().getFields()).containsExactly(expected, (float) expected);
  }
}
