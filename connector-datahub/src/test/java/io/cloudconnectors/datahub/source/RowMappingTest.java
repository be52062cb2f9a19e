package io.cloudconnectors.datahub.source;

import static io.cloudconnectors.core.contract.Tables.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.aliyun.datahub.client.model.Field;
import com.aliyun.datahub.client.model.FieldType;
import com.aliyun.datahub.client.model.RecordEntry;
import io.cloudconnectors.core.contract.Letters;
import io.cloudconnectors.core.contract.SourceRun;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.datahub.DataHubTest;
import io.cloudconnectors.datahub.standin.DataHubMock;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.common.constants.JobMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a record becomes in a job. */
class RowMappingTest extends DataHubTest {
  private List<List<Object>> values(String topic, String options) throws Exception {
    return read(topic, options).stream().map(row -> Arrays.asList(row.getFields())).toList();
  }

  @Test
  void theSchemaComesFromTheTopic() throws Exception {
    String topic = newTopic("n SMALLINT", "price DECIMAL", "at TIMESTAMP", "doc JSON", "s STRING");
    put(topic, "7", "1.5", "1", "{\"a\": 1}", "");

    assertThat(values(topic, "time_zone = \"+08:00\""))
        .containsExactly(
            List.of(
                (short) 7,
                new BigDecimal("1.5"),
                LocalDateTime.of(1970, 1, 1, 8, 0, 0, 1000),
                "{\"a\": 1}",
                ""));
  }

  @Test
  void aSchemaSelectsAndConvertsAndMetadataFollows() throws Exception {
    String topic = newTopic("id BIGINT", "skipped STRING", "day STRING");
    put(topic, "1", "x", null);
    put(topic, "2", "x", "2024-02-29");
    String options =
        """
        schema { fields { DAY = date, ID = int }, primaryKey { name = k, columnNames = [ID] } }
        shard_field = shard, sequence_field = seq, system_time_field = stored
        """;
    LocalDateTime stored =
        LocalDateTime.ofInstant(
            Instant.ofEpochMilli(service.records(topic).get(1).getSystemTime()), ZoneOffset.UTC);

    assertThat(values(topic, options))
        .last()
        .isEqualTo(List.of(LocalDate.of(2024, 2, 29), 2, "0", 1L, stored));
    CatalogTable produced = build(topic, options, JobMode.BATCH).getProducedCatalogTables().get(0);
    assertThat(produced.getSeaTunnelRowType().getFieldNames())
        .containsExactly("DAY", "ID", "shard", "seq", "stored");
    assertThat(produced.getTableSchema().getPrimaryKey().getColumnNames()).containsExactly("ID");
  }

  @Test
  void recordsFromBeforeAndAfterAnAppendedFieldAreRead() throws Exception {
    String topic = newTopic("id BIGINT");
    put(topic, "1");
    try (SourceRun run = stream(topic, "", null)) {
      service.sdk().appendField(DataHubMock.PROJECT, topic, new Field("later", FieldType.STRING));
      put(topic, "2", "x");
      run.pollUntil(() -> run.rows().size() == 2);
      assertThat(run.rows().get(1).getFields()).containsExactly(2L);
    }

    assertThat(values(topic, "")).containsExactly(Arrays.asList(1L, null), List.of(2L, "x"));
  }

  @Test
  void aBlobIsReadAsBytesTextOrJson() throws Exception {
    String topic = newTopic();
    String json = "{\"s\": \"é\", \"n\": 1}";
    put(topic, json);

    assertThat(read(topic, "").get(0).getField(0)).isEqualTo(json.getBytes(UTF_8));
    assertThat(values(topic, "format = text")).containsExactly(List.of(json));
    assertThat(values(topic, "schema { fields { line = string } }")).containsExactly(List.of(json));
    assertThat(values(topic, "schema { fields { s = string } }, format = json"))
        .containsExactly(List.of("é"));
    assertThat(values(topic, "schema { fields { n = int, s = string } }, shard_field = shard"))
        .containsExactly(List.of(1, "é", "0"));
  }

  @Test
  void aRecordThatCannotBeReadIsNamed() {
    String topic = newTopic("n BIGINT");
    put(topic, "300");
    RecordEntry odd = service.record(topic, "1");
    odd.addAttribute("row_kind", "UPSERT");
    service.put(topic, List.of(odd));

    assertThatThrownBy(() -> read(topic, "schema { fields { n = tinyint } }"))
        .hasMessageContainingAll(topic, "record 0 of shard 0, field n: 300 is out of range");
    assertThatThrownBy(() -> read(topic, ""))
        .hasMessageContaining("record 1 of shard 0, attribute row_kind is \"UPSERT\"");
  }

  @Test
  void aDeadLetterHoldsTheRecordWholeAndCostsNoGoodOne(@TempDir Path directory) throws Exception {
    String topic = newTopic("n BIGINT", "a STRING", "b STRING");
    put(topic, "300", null, "é");
    put(topic, "1", null, null);
    String blobs = newTopic();
    put(blobs, "{");
    String options = Letters.options(directory) + "schema { fields { n = tinyint } }";

    try (SourceRun run = new SourceRun(build(topic, options, JobMode.BATCH), 1, null)) {
      assertThat(run.toEnd()).extracting(row -> row.getField(0)).containsExactly((byte) 1);
      run.checkpoint();
      assertThat(run.metric("CloudSourceRequests"))
          .as("the page, and the one that shows its last batch to be whole")
          .isEqualTo(2);
    }
    assertThat(read(blobs, options)).isEmpty();
    assertThat(Letters.in(directory))
        .satisfiesExactlyInAnyOrder(
            letter ->
                assertThat(letter)
                    .contains("out of range", "\"sequence\":0", "\"values\":[\"300\",null,\"é\"]"),
            letter -> assertThat(letter).contains("not valid JSON", "\"values\":[\"ew==\"]"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          n BIGINT | schema { fields { m = int } }                        | no field m, only n
          n BIGINT | schema { fields { n = date } }                       | cannot be read as DATE
          n BIGINT | schema { fields { n = int, N = int } }               | is there twice
          n BIGINT | format = text                                        | format is for BLOB topics
          n BIGINT | shard_field = N                                      | there is a N already
                   | format = json                                        | needs a schema
                   | format = bytes, schema { fields { n = int } }        | one BYTES field
                   | start_mode = timestamp                               | start_timestamp is required
                   | start_timestamp = 2024-01-31                         | needs start_mode = timestamp
                   | start_mode = timestamp, start_timestamp = 1700000000 | not epoch milliseconds
                   | start_mode = timestamp, start_timestamp = 2999-01-31 | has not come yet
                   | start_mode = subscription                            | subscription_id is required
                   | subscription_id = "../x"                             | no such id
                   | subscription_id = other                              | NoSuchSubscription
          """)
  void aJobThatCannotWorkFailsWhenItIsBuilt(String field, String options, String why) {
    String topic = field == null ? newTopic() : newTopic(field);

    assertThatThrownBy(() -> build(topic, options, JobMode.BATCH))
        .isInstanceOf(ConnectorException.class)
        .hasMessageContaining(why);
  }
}
