package io.cloudconnectors.datahub.sink;

import static io.cloudconnectors.core.contract.Tables.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.aliyun.datahub.client.model.BlobRecordData;
import com.aliyun.datahub.client.model.Field;
import com.aliyun.datahub.client.model.FieldType;
import io.cloudconnectors.core.contract.SinkRun;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.datahub.DataHubTest;
import io.cloudconnectors.datahub.standin.DataHubMock;
import java.time.LocalDateTime;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a row becomes in a topic. */
class RecordMappingTest extends DataHubTest {
  @Test
  void fieldsMatchByNameInAnyCaseAndOrderAndTheOthersAreNull() throws Exception {
    String topic = newTopic("note STRING", "id BIGINT NOT NULL", "tags JSON", "title STRING");

    write(
        topic,
        "",
        "TITLE = string, tags = \"array<int>\", ID = int",
        row("a", new Integer[] {1, 2}, 7));

    assertThat(service.dump(topic))
        .containsExactly(Map.of("id", "7", "tags", "[1,2]", "title", "a"));
  }

  @Test
  void nullTheEmptyStringAndTheWordNullAreThreeValues() throws Exception {
    String topic = newTopic("s STRING");

    write(topic, "", "s = string", row((Object) null), row(""), row("null"));

    assertThat(service.dump(topic)).containsExactly(Map.of(), Map.of("s", ""), Map.of("s", "null"));
  }

  @Test
  void aTimestampIsInTheZoneThatTheJobNames() throws Exception {
    String topic = newTopic("at TIMESTAMP");
    SeaTunnelRow row = row(LocalDateTime.of(1970, 1, 1, 8, 0, 0, 1_999));

    write(topic, "time_zone = UTC", "at = timestamp", row);
    write(topic, "time_zone = Asia/Shanghai", "at = timestamp", row);

    assertThat(service.dump(topic)).containsExactly(Map.of("at", "28800000001"), Map.of("at", "1"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          id = int, other = int       |                       | no field other, only id, name
          id = "array<int>"           |                       | field id is ARRAY<INT>
          id = "null"                 |                       | field id is NULL
          name = string               |                       | field id is NOT NULL
          id = int, ID = int          |                       | written twice
          id = int                    | row_kind_field = op   | no field op
          id = int, name = string     | row_kind_field = name | written twice
          name = string               | row_kind_field = id   | must be a STRING
          """)
  void rowsThatCannotFitTheTopicFailAtStart(String fields, String options, String why) {
    String topic = newTopic("id BIGINT NOT NULL", "name STRING");

    assertThatThrownBy(() -> write(topic, options == null ? "" : options, fields))
        .isInstanceOf(ConnectorException.class)
        .hasMessageContainingAll(topic, why);
  }

  @Test
  void aBadValueFailsWithItsFieldAndKey() {
    String topic = newTopic("id STRING", "n TINYINT NOT NULL");
    String fields = "id = string, n = int";

    assertThatThrownBy(() -> write(topic, "partition_keys = id", fields, row("k1", 300)))
        .hasMessageContainingAll(topic, "key k1", "field n: 300 is out of range for TINYINT");
    assertThatThrownBy(() -> write(topic, "", fields, row("k1", null)))
        .hasMessageContaining("field n: the topic takes no null");
    assertThatThrownBy(() -> write(topic, "", fields, row(1, 1)))
        .hasMessageContaining("field id: the schema says STRING");
  }

  @Test
  void aChangeCarriesItsKind() throws Exception {
    String topic = newTopic("id BIGINT", "op STRING");

    write(
        topic,
        "row_kind_field = OP",
        "id = int",
        Stream.of(RowKind.values()).map(kind -> row(kind, 1)).toArray(SeaTunnelRow[]::new));

    assertThat(service.dump(topic))
        .containsExactly(
            Map.of("id", "1", "op", "INSERT"),
            Map.of("id", "1", "op", "UPDATE_BEFORE", "@row_kind", "UPDATE_BEFORE"),
            Map.of("id", "1", "op", "UPDATE_AFTER", "@row_kind", "UPDATE_AFTER"),
            Map.of("id", "1", "op", "DELETE", "@row_kind", "DELETE"));
  }

  @Test
  void aBlobTopicTakesLoneBytesOrTextAsTheyAreAndAnyOtherRowAsJson() throws Exception {
    String topic = newTopic();
    byte[] bytes = {0, -1};

    write(topic, "", "b = bytes", row(bytes));
    write(topic, "", "s = string", row("é"));
    write(topic, "", "n = int, s = string", row(1, null));

    assertThat(service.records(topic))
        .extracting(record -> ((BlobRecordData) record.getRecordData()).getData())
        .containsExactly(bytes, "é".getBytes(UTF_8), "{\"n\":1,\"s\":null}".getBytes(UTF_8));
    assertThatThrownBy(() -> write(topic, "", "s = string", row((Object) null)))
        .hasMessageContaining("takes no null");
  }

  @Test
  void aRecordMayFillARequestAndNoMore() throws Exception {
    String topic = newTopic();
    int most = (4 << 20) - 128 - 10;

    write(topic, "", "b = bytes", row(RowKind.UPDATE_BEFORE, new byte[most]));

    assertThat(service.records(topic)).hasSize(1);
    assertThatThrownBy(() -> write(topic, "", "b = bytes", row(new byte[most + 1])))
        .hasMessageContaining("limit for a request is 4 MB");
  }

  @Test
  void theSchemaIsFetchedAgainOnlyWhenAFieldIsAppended() throws Exception {
    String topic = newTopic("id BIGINT");
    try (SinkRun run = open(topic, "retryTimes = 0", Tables.of("t", "fields { id = int }"))) {
      long fetches = service.mock().calls("GetTopic");
      for (int id = 0; id < 4; id++) {
        if (id == 2) {
          service
              .sdk()
              .appendField(DataHubMock.PROJECT, topic, new Field("later", FieldType.STRING));
        }
        run.write(row(id));
        run.checkpoint();
      }
      assertThat(service.mock().calls("GetTopic")).isEqualTo(fetches + 1);
    }
    assertThat(service.dump(topic))
        .extracting(row -> row.get("id"))
        .containsExactly("0", "1", "2", "3");
  }

  @Test
  void aTopicThatIsReplacedByAnotherFailsTheJob() throws Exception {
    String topic = newTopic("id BIGINT");
    SinkRun run = open(topic, "", Tables.of("t", "fields { id = int }"));
    service.sdk().deleteTopic(DataHubMock.PROJECT, topic);
    service.createTopic(topic, 1, "price BIGINT", "id BIGINT");
    run.write(row(1));

    assertThatThrownBy(run::close).hasMessageContaining("replaced by a topic with other fields");
    assertThat(service.dump(topic)).isEmpty();
  }
}
