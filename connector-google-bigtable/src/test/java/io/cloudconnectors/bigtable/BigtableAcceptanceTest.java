package io.cloudconnectors.bigtable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.bigtable.admin.v2.ColumnFamily;
import com.google.bigtable.admin.v2.Table;
import com.google.bigtable.admin.v2.UpdateTableRequest;
import com.google.bigtable.v2.MutateRowsRequest;
import com.google.bigtable.v2.MutateRowsResponse;
import com.google.bigtable.v2.Mutation;
import com.google.common.collect.ImmutableList;
import com.google.protobuf.ByteString;
import com.google.protobuf.FieldMask;
import io.cloudconnectors.bigtable.client.ByteArraysInputStream;
import io.cloudconnectors.bigtable.client.RoutingCookies;
import io.cloudconnectors.bigtable.client.TableAddress;
import io.cloudconnectors.bigtable.client.TableClient;
import io.cloudconnectors.bigtable.sink.BigtableSinkFactory;
import io.cloudconnectors.bigtable.source.BigtableSourceFactory;
import io.cloudconnectors.bigtable.standin.BigtableStandIn;
import io.cloudconnectors.core.contract.Acceptance;
import io.cloudconnectors.core.contract.SourceRun;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.contract.Values;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.sink.runtime.PipelineSinkFactory;
import io.cloudconnectors.core.source.runtime.PipelineSourceFactory;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.core.standin.StandIn;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.seatunnel.api.table.type.RowKind;
import org.junit.jupiter.api.Test;

class BigtableAcceptanceTest extends Acceptance {
  private static final String PERMISSION = "the role roles/bigtable.admin";

  @Override
  protected String variable() {
    return "LIVE_BIGTABLE";
  }

  @Override
  protected String cost() {
    return "nothing beyond the instance's nodes; a dozen tables of a few megabytes, one at a time";
  }

  @Override
  protected StandIn startStandIn() {
    return new BigtableStandIn();
  }

  @Override
  protected PipelineSinkFactory sink() {
    return new BigtableSinkFactory();
  }

  @Override
  protected PipelineSourceFactory source() {
    return new BigtableSourceFactory();
  }

  @Override
  protected String sinkBlock() {
    return "rowkey_column = [id], table = " + table;
  }

  @Override
  protected String sourceBlock(List<String> fields) {
    return sinkBlock()
        + ", schema { "
        + columns(fields, name -> name.equals("id") ? name : "cf:" + name)
        + " }";
  }

  private TableClient client() {
    return TableAddress.from(connection(BigtableOptions.ALL), table, retries()).open();
  }

  @Override
  protected void removeTable() {
    try (TableClient client = client()) {
      client.drop();
    }
  }

  /** Sends one entry that sets a cell so many times. */
  private void set(String key, String qualifier, long micros, int times) throws ServiceFailure {
    try (TableClient client = client()) {
      Mutation.SetCell.Builder cell =
          Mutation.SetCell.newBuilder()
              .setFamilyName("cf")
              .setColumnQualifier(ByteString.copyFromUtf8(qualifier))
              .setTimestampMicros(micros);
      MutateRowsRequest.Builder request =
          MutateRowsRequest.newBuilder()
              .setTableName(client.address().path())
              .setAppProfileId(client.address().appProfile());
      request
          .addEntriesBuilder()
          .setRowKey(ByteString.copyFromUtf8(key))
          .addAllMutations(
              Collections.nCopies(times, Mutation.newBuilder().setSetCell(cell).build()));
      ByteArraysInputStream bytes = new ByteArraysInputStream(1);
      bytes.add(request.build().toByteArray());
      try {
        MutateRowsResponse.Entry answer =
            ImmutableList.copyOf(client.mutateRows(bytes, new RoutingCookies()))
                .getFirst()
                .getEntries(0);
        if (answer.getStatus().getCode() != 0) {
          throw client.failure(answer.getStatus(), PERMISSION);
        }
      } catch (StatusRuntimeException e) {
        throw client.failure(e, PERMISSION);
      }
    }
  }

  @Test
  void dropDataEmptiesATable() throws Exception {
    assertDropDataEmptiesTheTable();
  }

  @Test
  void rangesPrefixesAndPatternsChooseTheirRows() throws Exception {
    write("", Tables.ledgerRows(22));

    assertThat(read("start_rowkey = key-20, end_rowkey = key-4"))
        .extracting(LedgerRow::version)
        .containsExactlyInAnyOrder(20L, 21L, 3L);
    assertThat(read("rowkey_prefixes = [key-2, key-9], rowkey_regex = \"key-.\""))
        .extracting(LedgerRow::version)
        .containsExactlyInAnyOrder(2L, 9L);
  }

  @Test
  void aTimeWindowGivesTheNewestVersionInsideIt() throws Exception {
    write(
        "version_column = at, version_unit = microseconds",
        List.of("id string", "at bigint", "x string"),
        LongStream.of(1, 2, 3).mapToObj(i -> Tables.row("a", i * 1000, "v" + i)).toList());

    assertThat(read("end_timestamp = 3000", List.of("id string", "x string")))
        .extracting(row -> row.getField(1))
        .containsExactly("v2");
  }

  @Test
  void aRowWithNoneOfTheSchemasColumnsIsStillRead() throws Exception {
    write("", Tables.ledgerRows(1));

    assertThat(read("", List.of("id string", "other string")))
        .extracting(Values::comparable)
        .containsExactly(Arrays.asList("key-0", null));
  }

  /** The stream is younger than the five minutes that a snapshot goes back. */
  @Test
  void aNewChangeStreamGoesOnFromASnapshotAcrossARestore() throws Exception {
    try (TableClient client = client()) {
      Table.Builder streamed =
          Table.newBuilder().putColumnFamilies("cf", ColumnFamily.getDefaultInstance());
      streamed
          .getChangeStreamConfigBuilder()
          .getRetentionPeriodBuilder()
          .setSeconds(Duration.ofDays(1).toSeconds());
      client.administer(
          "create",
          PERMISSION,
          admin -> admin.createTable(client.address().instance(), table, streamed.build()));
      try {
        followChanges();
      } finally {
        if (isLive()) {
          // A table with a stream cannot be deleted.
          client.administer(
              "update",
              PERMISSION,
              admin ->
                  admin
                      .updateTableCallable()
                      .call(
                          UpdateTableRequest.newBuilder()
                              .setTable(Table.newBuilder().setName(client.address().path()))
                              .setUpdateMask(
                                  FieldMask.newBuilder().addPaths("change_stream_config"))
                              .build()));
          await()
              .atMost(Duration.ofMinutes(2))
              .pollInterval(Duration.ofSeconds(2))
              .until(() -> client.changeStreamRetention().isZero());
        }
      }
    }
  }

  private void followChanges() throws Exception {
    SourceRun.State state = null;
    for (LedgerRow row : List.of(new LedgerRow("a", 1, "x"), new LedgerRow("a", 2, "y"))) {
      try (SourceRun run = stream("read_mode = snapshot_and_stream", state)) {
        write("", List.of(row));
        run.pollUntil(() ->
            run.rows().stream()
                .anyMatch(change ->
                    change.getRowKind() == RowKind.UPDATE_AFTER
                        && Tables.ledgerRow(change).equals(row)));
        state = run.checkpoint();
        assertThat(Tables.ledgerRow(run.rows().getLast())).isEqualTo(row);
      }
    }
  }

  @Test
  void aKeyTakes4KilobytesAndAQualifier16() throws Exception {
    write("", List.of());
    assertLimit(4 << 10, bytes -> set("k".repeat(bytes), "q", 0, 1));
    assertLimit(16 << 10, bytes -> set("k", "q".repeat(bytes), 0, 1));
  }

  @Test
  void aTimestampIsInWholeMilliseconds() throws Exception {
    write("", List.of());
    assertLimit(1000, micros -> set("k", "q", micros, 1));
  }

  @Test
  void aRequestTakes100000Mutations() throws Exception {
    write("", List.of());
    assertLimit(100_000, mutations -> set("k", "q", 0, mutations));
  }
}
