package io.cloudconnectors.datahub.sink;

import static io.cloudconnectors.datahub.standin.DataHubMock.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.datahub.DataHubTest;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The save modes, where DataHub differs from a store. */
class TopicCreationTest extends DataHubTest {
  private static final String REPLACE =
      "schema_save_mode = RECREATE_SCHEMA, data_save_mode = DROP_DATA";

  @Test
  void aMissingTopicIsCreatedFromTheRows() throws Exception {
    String topic = newName();

    write(
        topic,
        "shard_count = 2, lifecycle_days = 7, row_kind_field = op, time_zone = UTC",
        "ID = int, price = \"decimal(5, 2)\", at = timestamp, day = date, tags = \"array<int>\"");

    assertThat(service.mock().topic(topic).fields())
        .extracting(field -> field.name() + " " + field.type())
        .containsExactly(
            "id INTEGER",
            "price DECIMAL",
            "at TIMESTAMP",
            "day STRING",
            "tags STRING",
            "op STRING");
    assertThat(service.sdk().getTopic(PROJECT, topic))
        .extracting("shardCount", "lifeCycle")
        .containsExactly(2, 7);
  }

  @Test
  void eachTableGoesToTheTopicOfItsName() throws Exception {
    open("in_${table}", "", Tables.of("Users", "fields { id = int }")).close();

    assertThat(service.tables()).contains("in_users");
  }

  @ParameterizedTest
  @ValueSource(strings = {"system_time", "_id", "a-b", "Id"})
  void aFieldNameThatTheServiceWouldRefuseCostsNoTopic(String name) {
    String topic = newLedger(Tables.ledgerRows(1));

    assertThatThrownBy(() -> write(topic, REPLACE, "id = int, " + name + " = int"))
        .hasMessageContaining("rename field \"" + name + "\"");
    assertThat(service.ledger(topic)).hasSize(1);
  }

  @Test
  void dropDataAloneIsRefused() {
    assertThatThrownBy(() -> open(newName(), "data_save_mode = DROP_DATA", Tables.LEDGER))
        .hasMessageContaining("cannot empty a topic");
  }

  @Test
  void aTopicIsReplacedOnlyByAnAccountThatMayCreateIt() throws Exception {
    String topic = newLedger(Tables.ledgerRows(1));
    service.mock().deny("CreateTopic");
    assertThatThrownBy(() -> write(topic, REPLACE, "n = int")).hasMessageContaining("CreateTopic");
    assertThat(service.ledger(topic)).hasSize(1);

    service.mock().deny();
    write(topic, REPLACE, "n = int", Tables.row(5));
    assertThat(service.dump(topic)).containsExactly(Map.of("n", "5"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          shard_count = 257      | shard_count must be at most 256
          lifecycle_days = 0     | lifecycle_days must be at least 1
          retryTimes = -1        | retryTimes must be at least 0
          partition_keys = [key] | partition_keys names "key"
          """)
  void aBadOptionIsNamed(String option, String why) {
    assertThatThrownBy(() -> open(newName(), option, Tables.LEDGER)).hasMessageContaining(why);
  }
}
