package io.cloudconnectors.dynamodb.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromBool;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import io.cloudconnectors.core.contract.SourceRun;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.source.runtime.PipelineSource;
import io.cloudconnectors.core.standin.Faults;
import io.cloudconnectors.dynamodb.DynamoDbTest;
import io.cloudconnectors.dynamodb.standin.DynamoDbStandIn;
import io.cloudconnectors.dynamodb.standin.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.common.constants.JobMode;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectionTest extends DynamoDbTest {
  private static final int ITEMS = 900;
  private static final String QUERY =
      "key_condition_expression = \"id = :id\", expression_attribute_values { id = p0 }";

  private String table;

  /** Item n has the key (p0 or p1, n), and is in group g0, g1 or g2. */
  @BeforeAll
  void fill() {
    table = newName();
    service.create(
        DynamoDbStandIn.definition(table, "id S", "n N")
            .attributeDefinitions(
                a -> a.attributeName("id").attributeType("S"),
                a -> a.attributeName("n").attributeType("N"),
                a -> a.attributeName("grp").attributeType("S"))
            .globalSecondaryIndexes(index ->
                index
                    .indexName("by_group")
                    .keySchema(key -> key.attributeName("grp").keyType("HASH"))
                    .projection(p -> p.projectionType("KEYS_ONLY")))
            .localSecondaryIndexes(index ->
                index
                    .indexName("local")
                    .keySchema(
                        key -> key.attributeName("id").keyType("HASH"),
                        key -> key.attributeName("grp").keyType("RANGE"))
                    .projection(p -> p.projectionType("KEYS_ONLY"))));
    service.put(
        table,
        IntStream.range(0, ITEMS)
            .mapToObj(n ->
                Map.of(
                    "id",
                    fromS("p" + n % 2),
                    "n",
                    fromN("" + n),
                    "grp",
                    fromS("g" + n % 3),
                    "status",
                    fromS(n == 7 ? "x\" OR \"1" : "" + n),
                    "low",
                    fromBool(n < 2)))
            .toList());
  }

  private PipelineSource build(String options) {
    return SourceRun.build(
        new DynamoDbSourceFactory(),
        Tables.with(service.options(table), "schema { fields { n = int } }\n" + options),
        JobMode.BATCH);
  }

  private static List<Object> numbers(List<SeaTunnelRow> rows) {
    return rows.stream().map(row -> row.getField(0)).toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          n < :v | { v = 2.5, unused = 1 } | 0 1 2
          low = :v | { v = true } | 0 1
          (#0 = :v) | { v = "5" } | 5
          (#0 = :v) | { v { S = 5 } } | 5
          (#0 = :v) | { v = "x\\" OR \\"1" } | 7
          n = :v | { v { N = "6.000000000000000000000" } } | 6
          n IN (:a, :b) | \"""{":a": {"N": "3"}, ":b": 899}\""" | 3 899
          n < :a AND NOT n IN (:b, :c, :d) | { a = 1, b = [1, { x = null }], c { NS = [1, 2] }, d { B = "AA==" } } | 0
          """)
  void aFilterTakesValuesAsPeopleWriteThem(String filter, String values, String expected)
      throws Exception {
    String options =
        "filter_expression = \"%s\", expression_attribute_names { 0 = status }, expression_attribute_values = %s, scan_item_limit = 200";
    assertThat(
            numbers(read(table, options.formatted(filter, values), "n = int")).stream()
                .map(Object::toString))
        .containsExactlyInAnyOrder(expected.split(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        QUERY + " | 2",
        QUERY + ", index = local | 2",
        "index = by_group, key_condition_expression = \"grp = :g\", expression_attribute_values { g = g0 } | 3",
        "index = by_group, parallel_scan_threads = 1 | 1",
        "filter_expression = \"grp = :g\", expression_attribute_values { g = g0 }, parallel_scan_threads = 1 | 3"
      })
  void aRestoreInsideAPageYieldsExactlyTheRest(String options, int everyNth) throws Exception {
    List<SeaTunnelRow> rows = new ArrayList<>();
    SourceRun.State state;
    try (SourceRun run = new SourceRun(build(options), 1, null)) {
      run.pollUntil(() -> !run.rows().isEmpty());
      state = run.checkpoint();
      rows.addAll(run.rows());
    }
    assertThat(rows).hasSize(256);
    try (SourceRun run = new SourceRun(build(options), 2, state)) {
      rows.addAll(run.toEnd());
    }
    assertThat(numbers(rows))
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, ITEMS).filter(n -> n % everyNth == 0).boxed().toList());
  }

  @Test
  void aQueryNeedsNeitherDescribeTableNorScanAndKeepsItsOrder() throws Exception {
    service.inject(Faults.NONE.withDescribeDenied(true));
    service.answer("Scan", Reply.error(400, "AccessDeniedException", "no"));
    assertThat(numbers(read(table, QUERY + ", scan_item_limit = 100", "n = int")))
        .isEqualTo(IntStream.range(0, ITEMS / 2).mapToObj(n -> 2 * n).toList());
  }

  @Test
  void aLocalIndexGivesWholeItemsAndASchemaIsInferredFromWhatIsSelected() throws Exception {
    Map<String, Object> options = Tables.with(service.options(table), QUERY + ", index = local");
    assertThat(SourceRun.read(new DynamoDbSourceFactory(), options, 2))
        .hasSize(ITEMS / 2)
        .allMatch(row -> row.getArity() == 5 && row.getField(4) != null);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "index = nope | its indexes are [local, by_group]",
        "index = by_group, consistent_read = true | no consistent reads",
        "index = by_group, item_column = item | only the attributes [id, n, grp]",
        "index = by_group, schema { fields { low = boolean } } | only the attributes",
        "index = by_group, read_mode = stream | needs read_mode = snapshot",
        "filter_expression = \"n = n\", read_mode = snapshot_and_stream | needs read_mode = snapshot",
        QUERY + ", parallel_scan_threads = 2 | contradict",
        "expression_attribute_values { v = 1 } | need filter_expression",
        "filter_expression = \"n = :v\" | :v, which expression_attribute_values does not give",
        "filter_expression = \"#n = n\" | #n, which expression_attribute_names does not give",
        "filter_expression = \"n = :v\", expression_attribute_values = \"{v\" | a JSON object",
        "filter_expression = \"n = :v\", expression_attribute_values { v = 0.12345678901234567891 } | cut digits",
        "filter_expression = \"n ==\" | Invalid FilterExpression",
        "max_capacity_units = 1, max_capacity_percent = 1 | contradict"
      })
  void whatCannotWorkIsRefusedAtStart(String options, String reason) {
    assertThatThrownBy(() -> build(options)).hasMessageContaining(reason);
  }
}
