package io.cloudconnectors.dynamodb.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cloudconnectors.core.contract.SourceRun;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.source.runtime.PipelineSource;
import io.cloudconnectors.core.standin.Faults;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.dynamodb.source.DynamoDbSourceFactory;
import io.cloudconnectors.dynamodb.standin.Reply;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.common.constants.JobMode;
import org.junit.jupiter.api.Test;

class DynamoDbStreamTest extends StreamedTableTest {
  @Test
  void changesBecomeAChangelogOfATableWithAPrimaryKey() throws Exception {
    put("a", 1);
    put("a", 2);
    delete("a");
    PipelineSource source = build(STREAM, JobMode.STREAMING);
    assertThat(
            source
                .getProducedCatalogTables()
                .get(0)
                .getTableSchema()
                .getPrimaryKey()
                .getColumnNames())
        .containsExactly("id");
    try (SourceRun run = new SourceRun(source, 1, null)) {
      assertThat(next(run, 4)).containsExactly("+I1", "-U1", "+U2", "-D2");
    }
  }

  @Test
  void aMirrorConvergesWhateverIsWrittenDuringTheScanAndAcrossRestores() throws Exception {
    stream.backdate(Duration.ofHours(1));
    service.load(table, Tables.ledgerRows(60));
    stream.backdate(Duration.ZERO);
    Random random = new Random(1);
    Map<String, LedgerRow> mirror = new HashMap<>();
    SourceRun.State state = null;
    int version = 100;
    for (int life = 0; life < 4; life++) {
      PipelineSource source = build(BOTH + ", scan_item_limit = 2", JobMode.STREAMING);
      service.inject(Faults.rough(life));
      try (SourceRun run = new SourceRun(source, 1 + life % 2, state)) {
        for (int step = 0; step < 12; step++) {
          put("key-" + random.nextInt(70), version++);
          delete("key-" + random.nextInt(70));
          run.poll();
          state = run.checkpoint();
        }
        service.reshard(table, life);
        if (life == 3) {
          Set<LedgerRow> expected = Set.copyOf(service.ledger(table));

          run.pollUntil(() -> Set.copyOf(apply(run, mirror).values()).equals(expected));
        }
        Map<String, LedgerRow> after = apply(run, mirror);
        mirror.clear();
        mirror.putAll(after);
      }
    }
    assertThat(mirror.values()).containsExactlyInAnyOrderElementsOf(service.ledger(table));
  }

  private static Map<String, LedgerRow> apply(SourceRun run, Map<String, LedgerRow> before) {
    Map<String, LedgerRow> mirror = new HashMap<>(before);
    for (SeaTunnelRow row : run.rows()) {
      boolean removed =
          row.getRowKind() == RowKind.DELETE || row.getRowKind() == RowKind.UPDATE_BEFORE;
      mirror.compute((String) row.getField(0), (id, old) -> removed ? null : Tables.ledgerRow(row));
    }
    return mirror;
  }

  @Test
  void aScannedRowThatArrivesLateStillComesBeforeTheChangesOfItsKey() throws Exception {
    stream.backdate(Duration.ofHours(1));
    put("a", 0);
    stream.rollOver();
    put("a", 1);
    stream.backdate(Duration.ZERO);
    List<JsonNode> scans = new CopyOnWriteArrayList<>();
    Set<String> shardsRead = ConcurrentHashMap.newKeySet();
    service.intercept((operation, request, real) -> {
      Reply reply = real.call();
      if (operation.equals("Scan") && !request.has("Limit")) {
        scans.add(request);
        delete("a");
        Thread.sleep(1_000);
      } else if (operation.equals("GetShardIterator")) {
        shardsRead.add(request.get("ShardId").asText());
      }
      return reply;
    });
    try (SourceRun run = start(BOTH + ", parallel_scan_threads = 1", null)) {
      assertThat(next(run, 2)).as("and no change from long before").containsExactly("+I1", "-D1");
    }
    assertThat(scans).singleElement().matches(scan -> scan.get("ConsistentRead").asBoolean());
    assertThat(shardsRead).isSubsetOf(stream.shardIds().subList(2, 4));
  }

  @Test
  void aRecordsTimeMayBeText() throws Exception {
    put("a", 1);
    put("a", 2);
    service.intercept((operation, request, real) -> {
      Reply reply = real.call();
      for (JsonNode change : reply.body().findValues("dynamodb")) {
        ((ObjectNode) change)
            .put(
                "ApproximateCreationDateTime",
                change.has("OldImage") ? "2999-01-02T03:04:05.123456" : "2020-01-02T03:04:05");
      }
      return reply;
    });
    try (SourceRun run = start(STREAM, null)) {
      assertThat(next(run, 2)).containsExactly("-U1", "+U2");
    }
  }

  @Test
  void anItemColumnHoldsEachImage() throws Exception {
    put("a", 1);
    service.put(table, "{\"id\":{\"S\":\"a\"}}");
    Map<String, Object> options =
        Tables.with(service.options(table), STREAM + ", item_column = item");
    try (SourceRun run =
        new SourceRun(
            SourceRun.build(new DynamoDbSourceFactory(), options, JobMode.STREAMING), 1, null)) {
      assertThat(next(run, 3))
          .endsWith("+U{\"id\":{\"S\":\"a\"}}")
          .anyMatch(row -> row.startsWith("-U{") && row.contains("payload"));
    }
  }

  @Test
  void latestAppliesAtTheFirstStartOnly() throws Exception {
    String latest = STREAM + ", start_mode = Latest";
    stream.backdate(Duration.ofSeconds(5));
    service.put(table, List.of(Map.of("id", fromS("a"), "version", fromN("0.5"))));
    put("a", 1);
    stream.backdate(Duration.ZERO);
    SourceRun.State state;
    try (SourceRun run = start(latest, null)) {
      state = run.checkpoint();
    }
    put("a", 2);
    Thread.sleep(1_000);
    try (SourceRun run = start(latest, state)) {
      assertThat(next(run, 2)).containsExactly("-U1", "+U2");
    }
  }

  @Test
  void emptyPagesAndFaultsAmongThemDelayNoRecordForLong() throws Exception {
    put("a", 1);
    stream.leadWithEmptyPages(300);
    AtomicInteger pages = new AtomicInteger();
    service.intercept((operation, request, real) ->
        operation.equals("GetRecords") && pages.incrementAndGet() % 200 == 0
            ? Reply.error(400, "LimitExceededException", "Rate exceeded")
            : real.call());
    try (SourceRun run = start(STREAM, null)) {
      assertThat(next(run, 1)).containsExactly("+I1");
    }
    assertThat(pages.get()).isLessThan(800);
  }

  @Test
  void anExpiredIteratorIsRenewedAndAnIdleShardCostsLittle() throws Exception {
    stream = service.enableStream(table, IMAGES, Duration.ZERO);
    put("a", 1);
    try (SourceRun run = start(STREAM, null)) {
      next(run, 1);
      service.inject(Faults.NONE);
      Instant start = Instant.now();
      run.pollUntil(() -> Duration.between(start, Instant.now()).toMillis() > 500);
      assertThat(service.traffic().calls())
          .isLessThan(12 + Duration.between(start, Instant.now()).toMillis() / 100);
      stream.expireIterators();
      put("a", 2);
      assertThat(next(run, 3)).containsExactly("+I1", "-U1", "+U2");
    }
  }

  @Test
  void aRestoreInsideAPageGoesOnAfterAWholeUpdate() throws Exception {
    service.load(table, Tables.ledgerRows(400));
    service.load(
        table,
        Tables.ledgerRows(400).stream().map(row -> new LedgerRow(row.id(), -1, "y")).toList());
    SourceRun.State state;
    List<SeaTunnelRow> rows;
    try (SourceRun run = start(STREAM, null)) {
      next(run, 1);
      state = run.checkpoint();
      rows = new ArrayList<>(run.rows());
    }
    assertThat(rows).hasSizeLessThan(300);
    try (SourceRun run = start(STREAM, state)) {
      next(run, 1_200 - rows.size());
      rows.addAll(run.rows());
    }
    assertThat(rows).hasSize(1_200).doesNotHaveDuplicates();
  }

  @Test
  void shardsBeyondTheFirstPageOfAListingAreRead() throws Exception {
    stream.backdate(Duration.ofHours(1));
    IntStream.range(0, 60).forEach(generation -> stream.rollOver());
    stream.backdate(Duration.ZERO);
    try (SourceRun run = start(STREAM + ", start_mode = latest", null)) {
      put("a", 1);
      assertThat(next(run, 1)).containsExactly("+I1");
    }
  }

  @Test
  void aChildThatIsListedBeforeItsParentWaitsForIt() throws Exception {
    List<String> parents = stream.shardIds();
    put("a", 1);
    stream.rollOver();
    put("a", 2);
    PipelineSource source = build(STREAM, JobMode.STREAMING);
    AtomicInteger listings = new AtomicInteger();
    service.intercept((operation, request, real) -> {
      Reply reply = real.call();
      if (operation.equals("DescribeStream") && listings.incrementAndGet() == 1) {
        ((ArrayNode) reply.body().findValue("Shards"))
            .removeIf(shard -> parents.contains(shard.get("ShardId").asText()));
      }
      return reply;
    });
    try (SourceRun run = new SourceRun(source, 1, null)) {
      assertThat(next(run, 3)).containsExactly("+I1", "-U1", "+U2");
    }
  }
}
