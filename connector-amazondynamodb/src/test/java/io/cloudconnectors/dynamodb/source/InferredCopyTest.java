package io.cloudconnectors.dynamodb.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.cloudconnectors.core.contract.SinkRun;
import io.cloudconnectors.core.contract.SourceRun;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.source.runtime.PipelineSource;
import io.cloudconnectors.dynamodb.DynamoDbTest;
import io.cloudconnectors.dynamodb.sink.DynamoDbSinkFactory;
import java.util.List;
import java.util.Objects;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.common.constants.JobMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs that leave the schema to a sample, or spell it differently from what is stored. */
class InferredCopyTest extends DynamoDbTest {
  /** Each item is its attributes in DynamoDB JSON, with ' for ". */
  private String tableOf(String... items) {
    String table = newTable("id S");
    for (int i = 0; i < items.length; i++) {
      service.put(table, ("{'id':{'S':'k" + i + "'}," + items[i] + "}").replace('\'', '"'));
    }
    return table;
  }

  private PipelineSource build(String table, String options) {
    return SourceRun.build(
        new DynamoDbSourceFactory(), Tables.with(service.options(table), options), JobMode.BATCH);
  }

  private static List<SeaTunnelRow> rows(PipelineSource source, SourceRun.State state)
      throws Exception {
    try (SourceRun run = new SourceRun(source, 1, state)) {
      return run.toEnd();
    }
  }

  private void copy(String table, String options, String target) throws Exception {
    PipelineSource source = build(table, options);
    SinkRun.write(
        new DynamoDbSinkFactory(),
        service.options(target),
        source.getProducedCatalogTables().getFirst(),
        rows(source, null));
  }

  @Test
  void itemsThatTheRowsCanCarryArriveEqual() throws Exception {
    String table =
        tableOf(
            "'ss':{'SS':['a','b']},'ns':{'NS':['1']},'n':{'N':'1.5'},'null':{'NULL':true},'m':{'M':{'a':{'L':[{'N':'1'},{'NULL':true}]}}}",
            "'b':{'B':'AAE='},'n':{'N':'2'},'null':{'S':'x'},'l':{'L':[]},'empty':{'M':{}},'t':{'BOOL':false}");
    String target = newName();
    copy(table, "", target);
    assertThat(service.items(target)).containsExactlyInAnyOrderElementsOf(service.items(table));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'a':{'L':[{'M':{'x':{'N':'1'}}}]} | 'z':{'N':'1'}
          'a':{'NULL':true}                 | 'z':{'N':'1'}
          'a':{'SS':['x']}                  | 'a':{'L':[{'S':'x'}]}
          'a':{'N':'1'}                     | 'a':{'S':'1'}
          'a':{'BS':['AA==']}               | 'z':{'N':'1'}
          'a':{'NS':['1.5']}                | 'z':{'N':'1'}
          'a':{'N':'1E+35'}                 | 'a':{'N':'0.001'}
          'a':{'M':{'x':{'N':'1'}}}         | 'a':{'M':{}}
          'a':{'M':{'x':{'SS':['x']}}}      | 'z':{'N':'1'}
          'a':{'M':{'x:y':{'N':'1'}}}       | 'z':{'N':'1'}
          'a':{'L':[{'L':[{'S':'x'}]}]}     | 'z':{'N':'1'}
          """)
  void otherItemsAreRefusedBeforeAnythingIsWritten(String one, String other) {
    String target = newName();
    assertThatThrownBy(() -> copy(tableOf(one, other), "", target))
        .hasMessageContainingAll("the inferred field a", "item_column");
    assertThat(service.tables()).doesNotContain(target);
  }

  @Test
  void soIsATableOfWhichTheSampleSawOnlyAPart() {
    assertThatThrownBy(
            () -> copy(newLedger(Tables.ledgerRows(100)), "infer_sample_size = 20", newName()))
        .hasMessageContainingAll("only some of them", "item_column");
  }

  @Test
  void whatAPartialSampleMissedGoesIntoAColumnOfItsOwn() throws Exception {
    String table = newLedger(Tables.ledgerRows(100));
    PipelineSource source = build(table, "infer_sample_size = 20");
    service.put(table, "{\"id\":{\"S\":\"new\"},\"rare\":{\"N\":\"1\"}}");

    assertThat(source.getProducedCatalogTables().getFirst().getSeaTunnelRowType().getFieldNames())
        .endsWith("_extra");
    assertThat(rows(source, null))
        .hasSize(101)
        .extracting(row -> row.getField(3))
        .filteredOn(Objects::nonNull)
        .containsExactly("{\"rare\":1}");
  }

  @Test
  void soDoesWhatAStreamMayBringAndTheColumnAvoidsAnAttributesName() {
    String table = tableOf("'_extra':{'S':'x'}");
    service.enableStream(table);
    PipelineSource source =
        SourceRun.build(
            new DynamoDbSourceFactory(),
            Tables.with(service.options(table), "read_mode = snapshot_and_stream"),
            JobMode.STREAMING);
    assertThat(source.getProducedCatalogTables().getFirst().getSeaTunnelRowType().getFieldNames())
        .containsExactly("id", "_extra", "_extra_");
  }

  @Test
  void aRestoreWhoseSampleDiffersFailsWithTheOptionsThatKeepTheFirstSchema() throws Exception {
    String table = tableOf("'a':{'N':'1'}");
    SourceRun.State state;
    try (SourceRun run = new SourceRun(build(table, ""), 1, null)) {
      state = run.checkpoint();
    }
    assertThat(rows(build(table, ""), state)).hasSize(1);
    service.put(table, "{\"id\":{\"S\":\"new\"},\"b\":{\"N\":\"1\"}}");

    String message = catchThrowable(() -> rows(build(table, ""), state)).getMessage();

    assertThat(message).contains("another schema than the one that the job began with");
    String options = message.substring(message.indexOf("schema = "));
    assertThat(rows(build(table, options), state)).hasSize(2).allMatch(row -> row.getArity() == 2);
  }

  @Test
  void aFieldInAnotherLetterCaseIsRefusedAtStart() {
    String table = tableOf("'qty':{'N':'1'}");
    assertThatThrownBy(() -> build(table, "schema { fields { id = string, Qty = int } }"))
        .hasMessageContaining("field Qty: the stored name is \"qty\"");
    assertThatThrownBy(() -> build(table, "schema { fields { ID = string } }"))
        .hasMessageContaining("field ID: the stored name is \"id\"");
  }

  @Test
  void oneThatTheFirstItemsDoNotShowMakesABadRowAtAnyDepth() {
    String table = tableOf("'m':{'M':{'City':{'S':'x'}}}");
    assertThatThrownBy(() -> read(table, "", "id = string, m { city = string }"))
        .hasMessageContaining("field m.city: the stored name is \"City\"");

    PipelineSource source = build(table, "schema { fields { id = string, orderid = int } }");
    service.put(table, "{\"id\":{\"S\":\"new\"},\"orderId\":{\"N\":\"1\"}}");
    assertThatThrownBy(() -> rows(source, null))
        .hasMessageContaining("key (new), field orderid: the stored name is \"orderId\"");
  }

  @Test
  void namesThatDifferOnlyInLetterCaseCanEachHaveAField() throws Exception {
    assertThat(
            read(tableOf("'a':{'N':'1'}"), "", "id = string, a = int, A = int")
                .getFirst()
                .getFields())
        .containsExactly("k0", 1, null);
  }
}
