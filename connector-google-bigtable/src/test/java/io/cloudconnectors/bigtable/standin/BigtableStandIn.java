package io.cloudconnectors.bigtable.standin;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.bigtable.v2.BigtableGrpc;
import com.google.bigtable.v2.MutateRowsRequest;
import com.google.bigtable.v2.MutateRowsResponse;
import com.google.cloud.bigtable.admin.v2.BigtableTableAdminClient;
import com.google.cloud.bigtable.admin.v2.BigtableTableAdminSettings;
import com.google.cloud.bigtable.admin.v2.models.ColumnFamily;
import com.google.cloud.bigtable.admin.v2.models.CreateTableRequest;
import com.google.cloud.bigtable.admin.v2.models.GCRules;
import com.google.cloud.bigtable.data.v2.BigtableDataClient;
import com.google.cloud.bigtable.data.v2.BigtableDataSettings;
import com.google.cloud.bigtable.data.v2.models.Query;
import com.google.cloud.bigtable.data.v2.models.Row;
import com.google.cloud.bigtable.data.v2.models.RowCell;
import com.google.cloud.bigtable.data.v2.models.RowMutationEntry;
import com.google.cloud.bigtable.data.v2.models.TableId;
import com.google.cloud.bigtable.data.v2.stub.EnhancedBigtableStubSettings.DirectPathConfig;
import com.google.cloud.bigtable.data.v2.stub.metrics.NoopMetricsProvider;
import com.google.cloud.bigtable.emulator.core.EmulatorController;
import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import io.cloudconnectors.core.standin.GatedStandIn;
import io.cloudconnectors.core.standin.LedgerRow;
import io.grpc.InsecureServerCredentials;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Server;
import io.grpc.ServerBuilder;
import io.grpc.ServerCredentials;
import io.grpc.ServerInterceptors;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Google's emulator behind a front that adds Bigtable's limits and faults. */
public final class BigtableStandIn extends GatedStandIn {
  public static final String PROJECT = "my-gcp-project";
  public static final String INSTANCE = "my-bigtable-instance";
  private static final String HOST = "127.0.0.1";
  private static final int MESSAGE_BYTES = 256 << 20;

  /** Kept here because a logger that nothing refers to forgets its level. */
  private static final Logger CHATTER = Logger.getLogger("com.google.cloud.bigtable");

  /** Null if the property {@code backend.port} names an emulator that is running already. */
  private final EmulatorController emulator;

  private final ManagedChannel channel;
  private final BigtableDataClient data;
  private final BigtableTableAdminClient admin;
  private final AdminFront adminFront;
  private final DataFront dataFront;
  private final StreamFront streamFront;
  private volatile Quirks quirks = Quirks.NONE;
  private final Server server;

  public BigtableStandIn() {
    CHATTER.setLevel(Level.WARNING);
    try {
      Integer running = Integer.getInteger("backend.port");
      emulator = running == null ? EmulatorController.createBundled() : null;
      if (emulator != null) {
        emulator.start();
      }
      int port = emulator == null ? running : emulator.getPort();
      channel =
          ManagedChannelBuilder.forAddress(HOST, port)
              .usePlaintext()
              .maxInboundMessageSize(MESSAGE_BYTES)
              .build();
      data = BigtableDataClient.create(dataSettings(port));
      admin =
          BigtableTableAdminClient.create(
              BigtableTableAdminSettings.newBuilderForEmulator(HOST, port)
                  .setProjectId(PROJECT)
                  .setInstanceId(INSTANCE)
                  .build());
      streamFront = new StreamFront(BigtableGrpc.newBlockingStub(channel), injector);
      adminFront = new AdminFront(channel, injector, streamFront, () -> quirks);
      dataFront = new DataFront(channel, injector, adminFront, streamFront, () -> quirks);
      server = front(InsecureServerCredentials.create()).build().start();
      openGateway(server.getPort());
    } catch (IOException | TimeoutException | InterruptedException e) {
      throw new IllegalStateException("Cannot start the Bigtable emulator", e);
    }
  }

  /** Google's client in front of the faults and the change streams. The caller closes it. */
  public BigtableDataClient openClient() throws IOException {
    return BigtableDataClient.create(dataSettings(server.getPort()));
  }

  private static BigtableDataSettings dataSettings(int port) {
    BigtableDataSettings.Builder settings =
        BigtableDataSettings.newBuilderForEmulator(HOST, port)
            .setProjectId(PROJECT)
            .setInstanceId(INSTANCE)
            .setMetricsProvider(NoopMetricsProvider.INSTANCE);
    settings
        .stubSettings()
        .disableInternalMetrics()
        .setDirectPathConfig(DirectPathConfig.FORCED_OFF)
        .setSessionsEnabled(false);
    return settings.build();
  }

  ServerBuilder<?> front(ServerCredentials credentials) {
    return NettyServerBuilder.forAddress(new InetSocketAddress(HOST, 0), credentials)
        .maxInboundMessageSize(MESSAGE_BYTES)
        .maxConcurrentCallsPerConnection(100)
        .permitKeepAliveTime(10, TimeUnit.SECONDS)
        .addService(ServerInterceptors.intercept(dataFront, new Rerouting(() -> quirks)))
        .addService(adminFront);
  }

  /** Google's administration client, past the faults. */
  public BigtableTableAdminClient admin() {
    return admin;
  }

  /** How many calls the administration API has had. */
  public int adminCalls() {
    return adminFront.calls();
  }

  /** Google's client, past the faults. */
  public BigtableDataClient data() {
    return data;
  }

  public void createTable(String table, String... families) {
    CreateTableRequest request = CreateTableRequest.of(table);
    List.of(families).forEach(request::addFamily);
    admin.createTable(request);
  }

  public Set<String> families(String table) {
    return admin.getTable(table).getColumnFamilies().stream()
        .map(ColumnFamily::getId)
        .collect(Collectors.toSet());
  }

  /** Creates a table whose families have these garbage-collection rules. */
  public void createTable(String table, Map<String, GCRules.GCRule> rules) {
    CreateTableRequest request = CreateTableRequest.of(table);
    rules.forEach(request::addFamily);
    admin.createTable(request);
  }

  public Map<String, GCRules.GCRule> gcRules(String table) {
    return admin.getTable(table).getColumnFamilies().stream()
        .collect(Collectors.toMap(ColumnFamily::getId, ColumnFamily::getGCRule));
  }

  /** Every row with every version of its cells. */
  public List<Row> rows(String table) {
    return data.readRows(Query.create(TableId.of(table))).stream().toList();
  }

  /** How many streams were ended because their reader took nothing. */
  public int idleStreams() {
    return dataFront.idleStreams();
  }

  public void set(Quirks next) {
    quirks = next;
  }

  @Override
  public String plugin() {
    return "GoogleBigtable";
  }

  @Override
  public Map<String, Object> connection() {
    return Map.of("project_id", PROJECT, "instance_id", INSTANCE, "emulator_host", address());
  }

  @Override
  public Map<String, Object> sinkOptions(String table) {
    Map<String, Object> options = new HashMap<>(connection());
    options.put("table", table);
    options.put("rowkey_column", List.of("id"));
    return options;
  }

  @Override
  public Map<String, Object> sourceOptions(String table) {
    Map<String, Object> options = sinkOptions(table);
    options.put(
        "schema",
        Map.of(
            "columns",
            List.of(
                Map.of("name", "id", "type", "string"),
                Map.of("name", "cf:version", "type", "bigint"),
                Map.of("name", "cf:payload", "type", "string"))));
    return options;
  }

  @Override
  public void createLedger(String table) {
    createTable(table, "cf");
  }

  @Override
  public void load(String table, List<LedgerRow> rows) {
    for (List<LedgerRow> batch : Lists.partition(rows, 1000)) {
      mutate(
          table,
          batch.stream()
              .map(row ->
                  RowMutationEntry.create(row.id())
                      .setCell("cf", ByteString.copyFromUtf8("version"), 1000, row.version())
                      .setCell("cf", "payload", 1000, row.payload()))
              .toArray(RowMutationEntry[]::new));
    }
  }

  @Override
  public void delete(String table, List<String> ids) {
    mutate(
        table,
        ids.stream()
            .map(id -> RowMutationEntry.create(id).deleteRow())
            .toArray(RowMutationEntry[]::new));
  }

  /** Writes past the faults, but not past the table's change stream. */
  public void mutate(String table, RowMutationEntry... entries) {
    assertThat(
            streamFront.apply(
                MutateRowsRequest.newBuilder()
                    .setTableName(path(table))
                    .addAllEntries(Stream.of(entries).map(RowMutationEntry::toProto).toList())
                    .build()))
        .flatMap(MutateRowsResponse::getEntriesList)
        .allMatch(entry -> entry.getStatus().getCode() == 0);
  }

  private static String path(String table) {
    return "projects/" + PROJECT + "/instances/" + INSTANCE + "/tables/" + table;
  }

  @Override
  public void enableStream(String table) {
    enableStream(table, Duration.ofDays(1));
  }

  public MockChangeStream enableStream(String table, Duration retention) {
    return streamFront
        .streams()
        .computeIfAbsent(path(table), none -> new MockChangeStream(retention));
  }

  /** Any partition may split, merge or shift, at keys that ledgers have. */
  @Override
  public void reshard(String table, long seed) {
    Random random = new Random(seed);
    streamFront
        .streams()
        .get(path(table))
        .partitionAt(
            Stream.of(
                    "k000000010",
                    "k000000020",
                    "k000000100",
                    "k000000200",
                    "key-1",
                    "key-2",
                    "key-25",
                    "key-3",
                    "key-5")
                .filter(key -> random.nextBoolean())
                .toList());
  }

  @Override
  public List<LedgerRow> ledger(String table) {
    List<LedgerRow> ledger = new ArrayList<>();
    for (Row row : rows(table)) {
      ByteString version = row.getCells("cf", "version").get(0).getValue();
      List<RowCell> payload = row.getCells("cf", "payload");
      ledger.add(
          new LedgerRow(
              row.getKey().toStringUtf8(),
              version.asReadOnlyByteBuffer().getLong(),
              payload.isEmpty() ? null : payload.get(0).getValue().toStringUtf8()));
    }
    return ledger;
  }

  @Override
  public List<String> tables() {
    return admin.listTables();
  }

  /** Each row's key as {@code rowkey}, then its newest cells. Other bytes than text are in hex. */
  @Override
  public List<Map<String, String>> dump(String table) {
    List<Map<String, String>> dump = new ArrayList<>();
    for (Row row : rows(table)) {
      Map<String, String> cells = new LinkedHashMap<>();
      cells.put("rowkey", readable(row.getKey()));
      for (RowCell cell : row.getCells()) {
        cells.putIfAbsent(
            cell.getFamily() + ":" + cell.getQualifier().toStringUtf8(), readable(cell.getValue()));
      }
      dump.add(cells);
    }
    return dump;
  }

  private static String readable(ByteString bytes) {
    return bytes.isValidUtf8() && bytes.toStringUtf8().chars().noneMatch(Character::isISOControl)
        ? bytes.toStringUtf8()
        : "0x" + HexFormat.of().formatHex(bytes.toByteArray());
  }

  @Override
  protected void stop() {
    server.shutdownNow();
    channel.shutdownNow();
    data.close();
    admin.close();
    if (emulator != null) {
      emulator.stop();
    }
  }
}
