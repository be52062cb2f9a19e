package io.cloudconnectors.datahub;

import static io.cloudconnectors.core.contract.Tables.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.contract.Alter;
import io.cloudconnectors.core.contract.MirrorContract;
import io.cloudconnectors.core.contract.SinkRun;
import io.cloudconnectors.core.sink.runtime.PipelineSinkFactory;
import io.cloudconnectors.core.source.runtime.PipelineSourceFactory;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.datahub.sink.DataHubSinkFactory;
import io.cloudconnectors.datahub.source.DataHubSourceFactory;
import io.cloudconnectors.datahub.standin.DataHubStandIn;
import org.junit.jupiter.api.Test;

class DataHubMirrorTest extends MirrorContract<DataHubStandIn> {
  @Override
  protected DataHubStandIn startService() {
    return new DataHubStandIn();
  }

  @Override
  protected PipelineSinkFactory sink() {
    return new DataHubSinkFactory();
  }

  @Override
  protected PipelineSourceFactory source() {
    return new DataHubSourceFactory();
  }

  @Test
  void aFieldsTypeMayOnlyNarrow() throws Exception {
    String table = newLedger();
    Alter.assertRefused(
        open(table, ""), Alter.modify("version", "double"), "version is BIGINT", "new topic");

    try (SinkRun run = open(table, "")) {
      run.alter(Alter.modify("version", "int"));
      run.write(row("a", 7, "x"));
    }
    assertThat(service.ledger(table)).containsExactly(new LedgerRow("a", 7, "x"));
  }

  @Test
  void aFieldIsAppendedOnlyIfTheSaveModeAllows() throws Exception {
    String table = newLedger();

    Alter.assertRefused(
        open(table, "schema_save_mode = IGNORE"),
        Alter.addFirst("more", "int"),
        "the topic has no field more");
    assertThat(service.mock().topic(table).fields()).hasSize(3);
  }
}
