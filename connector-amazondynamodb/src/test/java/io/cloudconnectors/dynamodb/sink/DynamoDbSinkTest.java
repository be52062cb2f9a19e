package io.cloudconnectors.dynamodb.sink;

import static io.cloudconnectors.core.contract.Tables.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromB;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromBool;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromL;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromM;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromNul;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import io.cloudconnectors.core.contract.Letters;
import io.cloudconnectors.core.contract.SinkRun;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.standin.Faults;
import io.cloudconnectors.dynamodb.DynamoDbTest;
import io.cloudconnectors.dynamodb.client.TableClient;
import io.cloudconnectors.dynamodb.standin.DynamoDbStandIn;
import io.cloudconnectors.dynamodb.standin.Reply;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.BillingMode;
import software.amazon.awssdk.services.dynamodb.model.CreateTableRequest;
import software.amazon.awssdk.services.dynamodb.model.ProjectionType;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;

class DynamoDbSinkTest extends DynamoDbTest {

  @Test
  void valuesAreStoredAsSeaTunnelsConnectorStoresThemWithEveryDigit() throws Exception {
    String table = newTable("id N");
    write(
        table,
        "",
        "id = bigint, d = \"decimal(38, 2)\", f = float, b = bytes, t = timestamp, ms = timestamp, ok = boolean, none = string, l = \"array<int>\", m = \"map<int,string>\", r { day = date }",
        row(
            1735689600000L,
            new BigDecimal("123456789012345678901234567890123456.78"),
            19.99f,
            new byte[] {0, -1},
            LocalDateTime.parse("2024-01-02T03:04:00"),
            LocalDateTime.parse("2024-01-02T03:04:05.12"),
            true,
            null,
            new Integer[] {1, null},
            Map.of(7, "😀"),
            row(LocalDate.of(2024, 1, 2))));

    assertThat(service.items(table))
        .containsExactly(
            Map.ofEntries(
                Map.entry("id", fromN("1735689600000")),
                Map.entry("d", fromN("123456789012345678901234567890123456.78")),
                Map.entry("f", fromN("19.99")),
                Map.entry("b", fromB(SdkBytes.fromByteArray(new byte[] {0, -1}))),
                Map.entry("t", fromS("2024-01-02T03:04")),
                Map.entry("ms", fromS("2024-01-02T03:04:05.120")),
                Map.entry("ok", fromBool(true)),
                Map.entry("none", fromNul(true)),
                Map.entry("l", fromL(List.of(fromN("1"), fromNul(true)))),
                Map.entry("m", fromM(Map.of("7", fromS("😀")))),
                Map.entry("r", fromM(Map.of("day", fromS("2024-01-02"))))));
  }

  @Test
  void twentyFiveItemsOfAHundredKilobytesAllArrive() throws Exception {
    String table = newTable("id N");
    write(
        table,
        "",
        "id = int, text = string",
        IntStream.range(0, 25)
            .mapToObj(id -> row(id, "\1".repeat(100_000)))
            .toArray(SeaTunnelRow[]::new));
    assertThat(service.items(table))
        .hasSize(25)
        .allMatch(item -> item.get("text").s().length() == 100_000);
  }

  @Test
  void aKeyTwiceInABatchEndsAtTheLastHoweverItIsSpelled() throws Exception {
    String table = newTable("id N");
    write(
        table,
        "",
        "id = \"decimal(9, 2)\", v = int",
        row(new BigDecimal("1"), 1),
        row(new BigDecimal("1.0"), 2),
        row(new BigDecimal("0.1E1"), 3));
    assertThat(service.dump(table)).containsExactly(Map.of("id", "1", "v", "3"));
    assertThat(service.traffic().calls()).isOne();
  }

  @Test
  void compositeKeysThatOnlyLookAlikeAreDifferentItems() throws Exception {
    String table = newTable("a S", "b S");
    write(
        table,
        "",
        "b = string, a = string",
        row("x", "y"),
        row("y", "x"),
        row("1", "23"),
        row("12", "3"),
        row("Aa", "k"),
        row("BB", "k"));
    assertThat(service.items(table)).hasSize(6);
  }

  @Test
  void unprocessedItemsAreRecognisedByKeysOfEveryType() throws Exception {
    String table = newTable("a N", "b B");
    service.inject(Faults.NONE.withPartialRate(0.4));
    write(
        table,
        "retry_base_delay_ms = 1",
        "a = double, b = bytes",
        IntStream.range(0, 60)
            .mapToObj(i -> row(i / 2 * 1.5e10, new byte[] {(byte) i, -1}))
            .toArray(SeaTunnelRow[]::new));
    assertThat(service.items(table)).hasSize(60);
    assertThat(service.traffic().faulted()).isPositive();
  }

  @Test
  void aReplyThatIsNotDynamoDbsStoresNothingAndFails() {
    String table = newTable("id N");
    service.answer("BatchWriteItem", new Reply(200, Reply.JSON.createArrayNode()));
    assertThatThrownBy(() -> write(table, "max_retries = 1", "id = int", row(1)))
        .hasMessageContainingAll("after 1 retries (max_retries)", "not DynamoDB's");
  }

  @Test
  void nullsAreLeftOutOfIndexKeysAndUnderNullModeSkip() throws Exception {
    String table = newIndexedTable();
    write(table, "", "id = int, city = string, note = string", row(1, null, null));
    write(
        table, "null_mode = Skip", "id = int, city = string, note = string", row(2, "Oslo", null));
    assertThat(service.dump(table))
        .containsExactlyInAnyOrder(
            Map.of("id", "1", "note", "NULL"), Map.of("id", "2", "city", "Oslo"));
    assertThatThrownBy(() -> write(table, "", "id = int, city = string", row(3, "")))
        .hasMessageContainingAll(table, "key (3), field city", "cannot be empty");

    write(table, "write_mode = update", "id = int, city = string", row(2, null));
    assertThat(service.dump(table)).contains(Map.of("id", "2"));
  }

  @Test
  void aBadRowFailsWithTableFieldKeyAndCause() {
    String table = newTable("id S", "part S");
    String fields = "id = string, part = string, x = double, text = string";
    assertThatThrownBy(() -> write(table, "", fields, row("a", null, 1.0, "")))
        .hasMessageContainingAll(table, "key (a, null), field part: a key cannot be null");
    assertThatThrownBy(() -> write(table, "", fields, row("", "b", 1.0, "")))
        .hasMessageContainingAll(table, "field id", "cannot be empty");
    assertThatThrownBy(() -> write(table, "", fields, row("a", "é".repeat(513), 1.0, "")))
        .hasMessageContainingAll(table, "field part", "1026 bytes", "1024");
    assertThatThrownBy(() -> write(table, "", fields, row("a", "b", Double.NaN, "")))
        .hasMessageContainingAll(table, "key (a, b), field x: NaN");
    assertThatThrownBy(() -> write(table, "", fields, row("a", "b", 1.0, "x".repeat(500_000))))
        .hasMessageContainingAll(table, "key (a, b), field text", "400 KB");
  }

  @Test
  void rowsThatCannotFitAreRefusedBeforeAnyDataIsDropped() {
    String table = newLedger(Tables.ledgerRows(1));
    assertThatThrownBy(() -> write(table, "data_save_mode = DROP_DATA", "ID = string, Id = string"))
        .hasMessageContaining("no field id");
    assertThatThrownBy(() -> write(table, "data_save_mode = DROP_DATA", "id = int"))
        .hasMessageContainingAll("id is INT", "a string (S)");
    assertThatThrownBy(() ->
            write(
                table,
                "data_save_mode = DROP_DATA, schema_save_mode = RECREATE_SCHEMA, key_columns = [id]",
                "id = boolean"))
        .hasMessageContaining("cannot be a key");
    assertThat(service.items(table)).hasSize(1);
  }

  @Test
  void replicasThatCannotKeepOrderAreRefusedBeforeAnyDataIsDropped() throws Exception {
    String table = newTable("id B");
    write(table, "", "id = bytes", row((Object) new byte[] {1}));
    assertThatThrownBy(() ->
            write(table, "data_save_mode = DROP_DATA, multi_table_sink_replica = 2", "id = bytes"))
        .hasMessageContaining("in order");
    assertThat(service.items(table)).hasSize(1);
  }

  @Test
  void dropDataKeepsTheTablesIndexes() throws Exception {
    String table = newIndexedTable();
    write(table, "", "id = int, city = string", row(1, "Oslo"));
    write(table, "data_save_mode = drop_data", "id = int, city = string", row(2, "Lima"));
    assertThat(service.dump(table)).containsExactly(Map.of("id", "2", "city", "Lima"));
    assertThat(describe(table).globalSecondaryIndexes()).hasSize(1);
  }

  @Test
  void aMissingTableIsCreatedOnDemandFromKeyColumnsOrThePrimaryKey() throws Exception {
    String table = newName();
    assertThatThrownBy(() -> write(table, "", "a = int"))
        .hasMessageContainingAll("To create", "key_columns");
    write(table, "key_columns = [\"Day\", a]", "a = int, day = date");
    assertThat(TableClient.keyNames(describe(table).keySchema())).containsExactly("day", "a");
    assertThat(describe(table).billingModeSummary().billingMode())
        .isEqualTo(BillingMode.PAY_PER_REQUEST);

    SinkRun.write(
        new DynamoDbSinkFactory(), service.options("copy_${table}"), Tables.LEDGER, List.of());
    assertThat(TableClient.keyNames(describe("copy_ledger").keySchema())).containsExactly("id");
  }

  @Test
  void withoutDescribeTableTheRightKeysMustBeGiven() throws Exception {
    String table = newTable("a N", "b N");
    service.inject(Faults.NONE.withDescribeDenied(true));
    assertThatThrownBy(() -> write(table, "", "a = int, b = int"))
        .hasMessageContainingAll("dynamodb:DescribeTable", "key_columns");
    for (String wrong : List.of("[a]", "[a, c]")) {
      assertThatThrownBy(() -> write(table, "key_columns = " + wrong, "a = int, b = int, c = int"))
          .hasMessageContaining(wrong + " is not the key");
    }
    write(table, "key_columns = [a, b]", "a = int, b = int", row(1, 1), row(1, 2), row(1, 3));
    assertThat(service.items(table)).hasSize(3);
  }

  @Test
  void aJobForSeaTunnelsConnectorRunsUnchanged() throws Exception {
    service.create("12345", "id N");
    write(
        "ignored",
        "table = 12345, batch_size = 100, batch_interval_ms = 1000, scan_item_limit = 2, schema { fields { id = int } }",
        "id = int",
        IntStream.range(0, 50).mapToObj(Tables::row).toArray(SeaTunnelRow[]::new));
    assertThat(service.items("12345")).hasSize(50);
    assertThat(service.traffic().calls()).isEqualTo(2);
  }

  @Test
  void aDisabledEncryptionKeyIsNoBadRow(@TempDir Path letters) throws IOException {
    String table = newTable("id N");
    service.answer(
        "BatchWriteItem", Reply.error(400, "ValidationException", "KMS key disabled error: it is"));
    assertThatThrownBy(() -> write(table, Letters.options(letters), "id = int", row(1)))
        .hasMessageContaining("KMS key disabled");
    assertThat(Letters.in(letters)).isEmpty();
  }

  @Test
  void aMissingPermissionFailsAtOnceAndNamesTheAction() {
    String table = newTable("id N");
    service.answer("BatchWriteItem", Reply.error(400, "AccessDeniedException", "no"));
    assertThatThrownBy(() -> write(table, "", "id = int", row(1)))
        .hasMessageContainingAll(table, "allow dynamodb:BatchWriteItem");
  }

  private String newIndexedTable() {
    String table = newName();
    CreateTableRequest index = DynamoDbStandIn.definition(table, "city S").build();
    CreateTableRequest.Builder definition = DynamoDbStandIn.definition(table, "id N");
    service.create(
        definition
            .attributeDefinitions(
                definition.build().attributeDefinitions().get(0),
                index.attributeDefinitions().get(0))
            .globalSecondaryIndexes(byCity ->
                byCity
                    .indexName("by_city")
                    .keySchema(index.keySchema())
                    .projection(all -> all.projectionType(ProjectionType.ALL))));
    return table;
  }

  private TableDescription describe(String table) {
    return service.sdk().describeTable(request -> request.tableName(table)).table();
  }
}
