package io.cloudconnectors.dynamodb.sink;

import static io.cloudconnectors.core.contract.Tables.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromNs;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromNul;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromSs;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cloudconnectors.core.contract.SinkRun;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.dynamodb.DynamoDbTest;
import io.cloudconnectors.dynamodb.standin.Reply;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.seatunnel.api.table.type.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WriteModesTest extends DynamoDbTest {
  private static final String UPDATE = "write_mode = Update\n";
  private static final String EXACT = "item_column = item\n";

  @Test
  void anUpdateSetsOnlyItsOwnAttributesWhateverTheirNames() throws Exception {
    String table = newTable("id N");
    service.put(
        table, List.of(Map.of("id", fromN("1"), "theirs", fromS("kept"), "name", fromS("old"))));
    write(
        table,
        UPDATE,
        "id = int, name = string, \"a.b\" = int",
        row(1, "x, theirs = :0", null),
        row(2, "new", 5));
    assertThat(service.dump(table))
        .containsExactlyInAnyOrder(
            Map.of("id", "1", "theirs", "kept", "name", "x, theirs = :0", "a.b", "NULL"),
            Map.of("id", "2", "name", "new", "a.b", "5"));
  }

  @Test
  void aSkippedNullRemovesItsAttributeOnlyInAnUpdateAfter() throws Exception {
    String table = newTable("id N");
    write(
        table,
        UPDATE + "null_mode = skip",
        "id = int, a = int, b = int",
        row(1, 1, 1),
        row(1, null, 2),
        row(2, 1, 1),
        row(RowKind.UPDATE_AFTER, 2, null, 2),
        row(3, null, null));
    assertThat(service.dump(table))
        .containsExactlyInAnyOrder(
            Map.of("id", "1", "a", "1", "b", "2"), Map.of("id", "2", "b", "2"), Map.of("id", "3"));
  }

  @Test
  void anUpdateAfterADeleteStartsFromNothingThroughFailedCalls() throws Exception {
    String table = newTable("id N");
    service.put(table, List.of(Map.of("id", fromN("1"), "theirs", fromS("gone"))));
    AtomicInteger calls = new AtomicInteger();
    service.intercept((operation, request, real) ->
        operation.endsWith("Item") && calls.incrementAndGet() % 2 == 1
            ? Reply.error(400, "ThrottlingException", "slow")
            : real.call());
    write(
        table,
        UPDATE + "retry_base_delay_ms = 1",
        "id = int, a = int",
        row(1, 1),
        row(RowKind.DELETE, 1, 1),
        row(1, 2),
        row(1, 3));
    assertThat(service.dump(table)).containsExactly(Map.of("id", "1", "a", "3"));
  }

  @Test
  void setColumnsAreStoredAsSets() throws Exception {
    String table = newTable("id N");
    String fields = "id = int, s = \"array<string>\", n = \"array<double>\"";
    write(
        table,
        "set_columns = [s, N]",
        fields,
        row(1, new String[] {"a", "a", ""}, new Double[] {0.0, -0.0, 1.5}),
        row(2, new String[0], null));
    assertThat(service.items(table))
        .containsExactlyInAnyOrder(
            Map.of(
                "id", fromN("1"), "s", fromSs(List.of("a", "")), "n", fromNs(List.of("0", "1.5"))),
            Map.of("id", fromN("2"), "n", fromNul(true)));
    assertThatThrownBy(
            () -> write(table, "set_columns = s", fields, row(3, new String[] {null}, null)))
        .hasMessageContaining("key (3), field s: a set cannot hold a null");
  }

  @Test
  void anItemColumnIsStoredExactlyAndDeletedByItsKey() throws Exception {
    String table = newTable("id N");
    String digits = "0." + "1".repeat(38);
    write(
        table,
        EXACT,
        "item = string",
        row(
            " {\"tags\": {\"SS\": [\"a\"]}, \"none\": {\"NULL\": true}, \"id\": {\"N\": \""
                + digits
                + "\"}}\n"),
        row("{\"id\":{\"N\":\"2\"}}"),
        row(RowKind.DELETE, "{\"id\":{\"N\":\"2.0\"}}"));
    assertThat(service.items(table))
        .containsExactly(
            Map.of("id", fromN(digits), "tags", fromSs(List.of("a")), "none", fromNul(true)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"id":{"N":"1"}}}},{"DeleteRequest":{"Key":{"id":{"N":"7"}} | is not an item in DynamoDB JSON
          {"id":{"N":"1"}} {}                 | nothing after the item
          {"id":{"N":"1"},"id":{"N":"2"}}     | each name once
          {"id":1}                            | field item.id: DynamoDB JSON must have a type and a value
          {"id":{"N":"1"},"a":{"S":5}}        | key (1), field item.a: DynamoDB JSON must have a value in quotes
          {"id":{"N":"1"},"a":{"X":"5"}}      | is not an item in DynamoDB JSON
          {"id":{"N":"1e999999999"}}          | outside DynamoDB's numbers
          {"id":{"BOOL":true}}                | lacks one of the keys [id]
          {"id":{"S":"1"}}                    | the service rejected the row
          ''                                  | an object of attributes
          """)
  void anItemColumnThatIsNoItemIsABadRow(String text, String cause) {
    assertThatThrownBy(() -> write(newTable("id N"), EXACT, "item = string", row(text)))
        .isInstanceOfSatisfying(
            ConnectorException.class,
            e -> assertThat(e.code()).isEqualTo(ConnectorException.Code.BAD_ROW))
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          item_column = item, write_mode = update             | write_mode at put or insert
          item_column = item, set_columns = [item]            | contradict each other
          item_column = id                                    | must name a STRING field
          set_columns = [item]                                | but item is STRING
          max_capacity_units = 5, max_capacity_percent = 5    | contradict each other
          max_capacity_percent = 101                          | at most 100
          max_capacity_units = 0                              | must be at least
          """)
  void optionsThatCannotWorkAreRefusedAtStart(String options, String cause) {
    assertThatThrownBy(() -> write("unused", options, "id = int, item = string"))
        .hasMessageContaining(cause);
  }

  @Test
  void aCapacityLimitIsSteeredByWhatTheServiceCharges() throws Exception {
    String table = newTable("id N");
    service.intercept((operation, request, real) -> {
      Reply reply = real.call();
      // As with three indexes.
      reply
          .body()
          .path("ConsumedCapacity")
          .forEach(used ->
              ((ObjectNode) used).put("CapacityUnits", 4 * used.get("CapacityUnits").asDouble()));
      return reply;
    });
    Map<String, Object> options = Tables.with(service.options(table), "max_capacity_percent = 1");
    try (SinkRun run =
        new SinkRun(
            new DynamoDbSinkFactory(), options, Tables.of("upstream", "fields { id = int }"))) {
      Instant start = Instant.now();
      for (int id = 0; id < 200; id++) {
        run.write(row(id));
      }
      run.checkpoint();
      assertThat(run.metric("CloudSinkConsumedCapacity")).isEqualTo(800);
      // 1% of an on-demand table is 400 units a second. The last requests are paid for afterwards.
      assertThat(Duration.between(start, Instant.now())).isGreaterThan(Duration.ofMillis(1_200));
    }
  }
}
