package io.cloudconnectors.dynamodb.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.core.contract.Letters;
import io.cloudconnectors.core.contract.SinkRun;
import io.cloudconnectors.core.contract.SourceRun;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.source.runtime.PipelineSource;
import io.cloudconnectors.core.standin.Faults;
import io.cloudconnectors.dynamodb.DynamoDbTest;
import io.cloudconnectors.dynamodb.sink.DynamoDbSinkFactory;
import io.cloudconnectors.dynamodb.standin.Reply;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.common.constants.JobMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchemalessReadTest extends DynamoDbTest {
  private static final String ODD_ITEM =
      """
      {"id":{"N":"0.12345678901234567890123456789012345678"},"nothing":{"NULL":true},
      "sets":{"L":[{"SS":["é"]},{"NS":["1"]},{"BS":["AAE="]}]},"text":{"S":"a\\n\\"b\\""}}
      """;

  /** Items are DynamoDB JSON with ' for ". One without an id gets its number. */
  private String tableOf(String key, String... items) {
    String table = newTable(key);
    for (int i = 0; i < items.length; i++) {
      String item =
          items[i].startsWith("{") ? items[i] : "{'id':{'S':'k" + i + "'}," + items[i] + "}";
      service.put(table, item.replace('\'', '"'));
    }
    return table;
  }

  private PipelineSource build(String table, String options) {
    return SourceRun.build(
        new DynamoDbSourceFactory(), Tables.with(service.options(table), options), JobMode.BATCH);
  }

  private static String typeOf(PipelineSource source) {
    return source.getProducedCatalogTables().get(0).getSeaTunnelRowType().toString();
  }

  private static List<SeaTunnelRow> rows(PipelineSource source) throws Exception {
    try (SourceRun run = new SourceRun(source, 1, null)) {
      return run.toEnd();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'S':'2024-01-02'} | {'S':'5'} | STRING
          {'N':'9223372036854775807'} | {'N':'-9223372036854775808'} | BIGINT
          {'N':'9223372036854775808'} | {'NULL':true} | Decimal(38, 0)
          {'N':'12'} | {'N':'0.125'} | Decimal(38, 3)
          {'N':'1E+35'} | {'N':'0.01'} | Decimal(38, 2)
          {'N':'1E+35'} | {'N':'0.001'} | STRING
          {'N':'1'} | {'S':'a'} | STRING
          {'M':{}} | {'BOOL':true} | STRING
          {'NULL':true} | {'NULL':true} | STRING
          {'B':'AA=='} | {'B':''} | BYTES
          {'NS':['1']} | {'L':[{'NULL':true},{'N':'2'}]} | ARRAY<BIGINT>
          {'L':[{'N':'1.5'}]} | {'L':[]} | ARRAY<STRING>
          {'L':[{'M':{'a':{'N':'1'}}}]} | {'BS':['AA==']} | ARRAY<STRING>
          {'M':{'first name':{'S':'x'}}} | {'M':{'b':{'M':{'c':{'BOOL':true}}}}} | ROW<b ROW<c BOOLEAN>,first name STRING>
          {'M':{'a':{'N':'1'}}} | {'M':{'a:b':{'N':'1'}}} | Map<STRING, STRING>
          {'M':{}} | {'M':{}} | Map<STRING, STRING>
          """)
  void aTypeIsTheNarrowestThatHoldsEveryValue(String one, String other, String type)
      throws Exception {
    PipelineSource source =
        build(tableOf("id S", "'a':" + one, "'a':" + other), "parallel_scan_threads = 1");
    assertThat(typeOf(source)).isEqualToIgnoringCase("ROW<id STRING,a " + type + ">");
    assertThat(rows(source)).hasSize(2);
  }

  @Test
  void namesThatAJobCannotHaveAsKeysAreReadToo() throws Exception {
    PipelineSource source =
        build(tableOf("id S", "'a:b':{'M':{'c.d':{'N':'1.5'}}},'#':{'SS':['x']}"), "");
    assertThat(typeOf(source)).contains("# ARRAY<STRING>,a:b ROW<c.d Decimal");
    assertThat(rows(source).get(0).getFields()).doesNotContainNull();
  }

  @Test
  void theSampleIsSpreadOverSegmentsAndReadsASmallTableWhole() {
    String table = newLedger(Tables.ledgerRows(199));
    service.put(table, "{\"id\":{\"S\":\"z\"},\"rare\":{\"N\":\"1\"}}");
    Map<Integer, Integer> sampled = new ConcurrentHashMap<>();
    service.intercept((operation, request, real) -> {
      Reply reply = real.call();
      if (operation.equals("Scan")) {
        sampled.merge(
            request.get("Segment").asInt(), reply.body().get("Count").asInt(), Integer::sum);
      }
      return reply;
    });
    build(table, "infer_sample_size = 32");
    assertThat(sampled.values()).hasSize(16).containsOnly(2);
    assertThat(typeOf(build(table, "infer_sample_size = 200"))).contains("rare BIGINT");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'late':{'SS':['x']} | field late: the schema has no such field | {'late':['x']}
          'm':{'M':{'late':{'N':'2'},'n':{'N':'1'}}} | field m.late: the schema has | {'m':{'late':2,'n':1}}
          'm':{'M':{'n':{'N':'1.5'}}} | field m.n: 1.5 has a fraction | {'m':{'n':1.5}}
          'm':{'M':{'n':{'S':'007'}}} | field m.n: a string (S) cannot be read | {'m':{'n':'007'}}
          'l':{'L':[{'S':'true'},{'L':[]}]} | field l[0]: a string (S) cannot be read | {'l':['true',[]]}
          """)
  void whatTheSampleMissedFailsByNameOrIsCollected(String attribute, String reason, String extras)
      throws Exception {
    String table =
        tableOf("id S", "'m':{'M':{'n':{'N':'1'}}},'l':{'L':[{'BOOL':true}]},'z':{'N':'1'}");
    PipelineSource strict = build(table, "");
    PipelineSource collecting = build(table, "extra_attributes_column = more");
    service.put(table, ("{'id':{'S':'new'}," + attribute + ",'z':{'N':'2'}}").replace('\'', '"'));

    assertThatThrownBy(() -> rows(strict))
        .hasMessageContainingAll("key (new), " + reason, "extra_attributes_column");
    assertThat(rows(collecting))
        .extracting(row -> row.getField(3) + " " + row.getField(4))
        .containsExactlyInAnyOrder("1 null", "2 " + extras.replace('\'', '"'));
  }

  @Test
  void aDeclaredSchemaCanCollectTheRestToo() throws Exception {
    String table = tableOf("id S", "'n':{'S':'7'},'other':{'BOOL':true}");
    assertThat(
            read(table, "extra_attributes_column = more", "id = string, n = int")
                .get(0)
                .getFields())
        .containsExactly("k0", 7, "{\"other\":true}");
  }

  @Test
  void anEmptyTableHasItsKeysForASchema() {
    assertThat(typeOf(build(newTable("id B", "n N"), ""))).isEqualTo("ROW<id BYTES,n BIGINT>");
  }

  @Test
  void aMapWithEndlessKeysIsAMapAndAnItemWithEndlessAttributesIsRefused() {
    String many =
        IntStream.range(0, 4097)
            .mapToObj(i -> "'a" + i + "':{'N':'1'}")
            .collect(Collectors.joining(","));
    assertThat(typeOf(build(tableOf("id S", "'m':{'M':{" + many + "}}"), "")))
        .containsIgnoringCase("m MAP<");
    assertThatThrownBy(() -> build(tableOf("id S", many), "")).hasMessageContaining("item_column");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anItemColumnHoldsTheItemExactlyBesideItsKey(boolean describeDenied) throws Exception {
    String table = tableOf("id N", ODD_ITEM);
    service.inject(Faults.NONE.withDescribeDenied(describeDenied));
    PipelineSource source = build(table, "item_column = item");
    assertThat(typeOf(source)).isEqualTo("ROW<id STRING,item STRING>");
    SeaTunnelRow row = rows(source).get(0);
    assertThat(row.getField(0)).isEqualTo("0.12345678901234567890123456789012345678");
    assertThat(Reply.JSON.readTree((String) row.getField(1)))
        .isEqualTo(Reply.JSON.readTree(ODD_ITEM));
  }

  @Test
  void ourSinkMakesAnExactCopyWithTheSameKey() throws Exception {
    String table = tableOf("id N", ODD_ITEM);
    String copy = newName();
    PipelineSource source = build(table, "item_column = item");
    SinkRun.write(
        new DynamoDbSinkFactory(),
        Tables.with(service.options(copy), "item_column = item"),
        source.getProducedCatalogTables().get(0),
        rows(source));
    assertThat(service.items(copy)).isEqualTo(service.items(table));
  }

  @Test
  void aBadItemIsRecordedWholeAndCostsNoGoodOne(@TempDir Path letters) throws Exception {
    String table =
        tableOf(
            "id S",
            "'m':{'M':{'n':{'N':'1'}}}",
            "'m':{'M':{'n':{'L':[]}}},'z':{'N':'1'}",
            "'z':{'N':'1'}");
    String options = Letters.options(letters) + "parallel_scan_threads = 1";
    assertThat(read(table, options, "id = string, m { n = int }, z = int"))
        .extracting(row -> row.getField(0))
        .containsExactlyInAnyOrder("k0", "k2");
    assertThat(Reply.JSON.readTree(Letters.in(letters).get(0)).get("record"))
        .isEqualTo(
            Reply.JSON.readTree(
                "{'id':{'S':'k1'},'m':{'M':{'n':{'L':[]}}},'z':{'N':'1'}}".replace('\'', '"')));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          item_column = a, extra_attributes_column = b | contradict
          item_column = a, infer_sample_size = 5 | contradict
          schema { fields { id = string } }, infer_sample_size = 5 | contradict
          infer_sample_size = 0 | at least 1
          item_column = id | choose another name
          extra_attributes_column = id | choose another name
          """)
  void whatCannotWorkIsRefusedAtStart(String options, String reason) {
    assertThatThrownBy(() -> build(newLedger(), options)).hasMessageContaining(reason);
  }
}
