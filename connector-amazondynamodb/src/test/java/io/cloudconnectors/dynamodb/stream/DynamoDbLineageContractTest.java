package io.cloudconnectors.dynamodb.stream;

import io.cloudconnectors.core.contract.LineageContract;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.source.runtime.PipelineSourceFactory;
import io.cloudconnectors.dynamodb.source.DynamoDbSourceFactory;
import io.cloudconnectors.dynamodb.standin.DatedRelay;
import io.cloudconnectors.dynamodb.standin.DynamoDbStandIn;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class DynamoDbLineageContractTest extends LineageContract<DynamoDbStandIn> {
  /** A stream keeps its records for a day, so the fixtures' service stays at this moment. */
  private static final Instant FIXTURE_TIME = Instant.parse("2027-01-05T12:00:00Z");

  /** The scan sees each key's last version, and the stream then gives all its changes. */
  private static final List<Long> SNAPSHOT_THEN_CHANGES = List.of(3L, 0L, 1L, 2L, 3L);

  private static final String SNAPSHOT = "read_mode = snapshot_and_stream, scan_item_limit = 2";

  private DatedRelay relay;

  @Override
  protected DynamoDbStandIn startService() throws IOException {
    DynamoDbStandIn standIn = new DynamoDbStandIn();
    relay = new DatedRelay(standIn.connection().get("url").toString(), FIXTURE_TIME);
    return standIn;
  }

  @AfterAll
  void stopRelay() throws IOException {
    relay.close();
  }

  @Override
  protected void createFixtureTable() {
    super.createFixtureTable();
    service.enableStream(
        FIXTURE_TABLE, "NEW_AND_OLD_IMAGES", Clock.fixed(FIXTURE_TIME, ZoneOffset.UTC));
  }

  @Override
  protected PipelineSourceFactory factory() {
    return new DynamoDbSourceFactory();
  }

  @Override
  protected String newLedger() {
    String table = super.newLedger();
    service.enableStream(table);
    return table;
  }

  @Override
  protected Map<String, Object> streamOptions(String table) {
    Map<String, Object> options = Tables.with(service.sourceOptions(table), "read_mode = stream");
    return table.equals(FIXTURE_TABLE)
        ? Tables.with(options, "url = \"" + relay.url() + "\"")
        : options;
  }

  @Test
  void aFormat1CheckpointDuringTheSnapshotStillRestores() throws Exception {
    assertFixtureRestores(
        "format-1-during-snapshot.txt", SNAPSHOT, KEYS / 2, SNAPSHOT_THEN_CHANGES);
  }

  @Test
  void aFormat1CheckpointAfterTheSnapshotStillRestores() throws Exception {
    assertFixtureRestores("format-1-after-snapshot.txt", SNAPSHOT, 3 * KEYS, SNAPSHOT_THEN_CHANGES);
  }
}
