package io.cloudconnectors.datahub.standin;

import static io.cloudconnectors.datahub.standin.DataHubMock.PROJECT;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.aliyun.datahub.client.DatahubClient;
import com.aliyun.datahub.client.DatahubClientBuilder;
import com.aliyun.datahub.client.auth.AliyunAccount;
import com.aliyun.datahub.client.common.DatahubConfig;
import com.aliyun.datahub.client.exception.ShardSealedException;
import com.aliyun.datahub.client.model.BlobRecordData;
import com.aliyun.datahub.client.model.CursorType;
import com.aliyun.datahub.client.model.ExpandMode;
import com.aliyun.datahub.client.model.Field;
import com.aliyun.datahub.client.model.FieldType;
import com.aliyun.datahub.client.model.GetRecordsResult;
import com.aliyun.datahub.client.model.PutRecordsResult;
import com.aliyun.datahub.client.model.RecordEntry;
import com.aliyun.datahub.client.model.RecordSchema;
import com.aliyun.datahub.client.model.RecordType;
import com.aliyun.datahub.client.model.ShardEntry;
import com.aliyun.datahub.client.model.ShardState;
import com.aliyun.datahub.client.model.TupleRecordData;
import io.cloudconnectors.core.standin.GatedStandIn;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.core.standin.LoopbackServer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** The DataHub mock on loopback, with Alibaba's unmodified client to fill and inspect it. */
public final class DataHubStandIn extends GatedStandIn {
  private static final int LEDGER_SHARDS = 4;
  private static final int BYTES_PER_LOAD = 1 << 20;

  private final DataHubMock mock = new DataHubMock(injector);
  private final LoopbackServer server = new LoopbackServer(mock);

  private final DatahubClient sdk;

  public DataHubStandIn() {
    openGateway(server.port());
    DatahubConfig owner =
        new DatahubConfig(
            server.url(), new AliyunAccount(DataHubMock.OWNER, DataHubMock.ACCESS_KEY));
    sdk = DatahubClientBuilder.newBuilder().setDatahubConfig(owner).build();
  }

  public DataHubMock mock() {
    return mock;
  }

  /** Alibaba's client, signed in as the project's owner. */
  public DatahubClient sdk() {
    return sdk;
  }

  public String endpoint() {
    return "http://" + address();
  }

  @Override
  public String plugin() {
    return "DataHub";
  }

  @Override
  public Map<String, Object> connection() {
    return Map.of(
        "endpoint",
        endpoint(),
        "accessId",
        DataHubMock.ACCESS_ID,
        "accessKey",
        DataHubMock.ACCESS_KEY,
        "project",
        PROJECT);
  }

  @Override
  public Map<String, Object> sinkOptions(String table) {
    Map<String, Object> options = sourceOptions(table);
    options.put("partition_keys", List.of("id"));
    return options;
  }

  @Override
  public Map<String, Object> sourceOptions(String table) {
    Map<String, Object> options = new HashMap<>(connection());
    options.put("topic", table);
    return options;
  }

  /** Creates a topic of fields such as "id STRING NOT NULL", or a BLOB topic if there are none. */
  public void createTopic(String topic, int shards, String... fields) {
    mock.create(
        topic, new MockTopic(Arrays.stream(fields).map(MockField::of).toList(), shards, 3, ""));
  }

  /** The topic comes with a subscription whose id is the topic's name. */
  @Override
  public void createLedger(String table) {
    createTopic(table, LEDGER_SHARDS, "id STRING", "version BIGINT", "payload STRING");
    mock.topic(table).subscriptions.put(table, new MockSubscription(mock.topic(table)));
  }

  @Override
  public void createExtendingLedger(String table) {
    RecordSchema schema = new RecordSchema();
    schema.addField(new Field("id", FieldType.STRING));
    schema.addField(new Field("version", FieldType.BIGINT));
    schema.addField(new Field("payload", FieldType.STRING));
    sdk.createTopic(
        PROJECT, table, LEDGER_SHARDS, 1, RecordType.TUPLE, schema, "", ExpandMode.ONLY_EXTEND);
  }

  @Override
  public void load(String table, List<LedgerRow> rows) {
    RecordSchema schema = textSchema(table);
    List<RecordEntry> batch = new ArrayList<>();
    int bytes = 0;
    for (LedgerRow row : rows) {
      RecordEntry record = record(schema, row.id(), "" + row.version(), row.payload());
      record.setPartitionKey(row.id());
      batch.add(record);
      bytes += 200 + record.getRecordData().getDataSize();
      if (bytes > BYTES_PER_LOAD) {
        put(table, batch);
        batch.clear();
        bytes = 0;
      }
    }
    if (!batch.isEmpty()) {
      put(table, batch);
    }
  }

  /** A record for the topic, from the text of each field. */
  public RecordEntry record(String topic, String... values) {
    return record(textSchema(topic), values);
  }

  private static RecordEntry record(RecordSchema schema, String... values) {
    RecordEntry record = new RecordEntry();
    if (schema == null) {
      record.setRecordData(new BlobRecordData(values[0].getBytes(UTF_8)));
      return record;
    }
    TupleRecordData data = new TupleRecordData(schema);
    for (int i = 0; i < values.length; i++) {
      data.setField(i, values[i]);
    }
    record.setRecordData(data);
    return record;
  }

  public void put(String topic, List<RecordEntry> records) {
    PutRecordsResult result = sdk.putRecords(PROJECT, topic, records);
    if (result.getFailedRecordCount() > 0) {
      throw new IllegalStateException(result.getPutErrorEntries().get(0).getMessage());
    }
  }

  @Override
  public String subscribe(String topic) {
    return sdk.createSubscription(PROJECT, topic, "").getSubId();
  }

  @Override
  public void reshard(String topic, long seed) {
    Random random = new Random(seed);
    List<String> active =
        sdk.listShard(PROJECT, topic).getShards().stream()
            .filter(shard -> shard.getState() == ShardState.ACTIVE)
            .sorted(Comparator.comparing(ShardEntry::getBeginHashKey))
            .map(ShardEntry::getShardId)
            .toList();
    if (sdk.getTopic(PROJECT, topic).getExpandMode() == ExpandMode.ONLY_EXTEND) {
      sdk.extendShard(PROJECT, topic, active.size() + 1);
      return;
    }
    int chosen = random.nextInt(active.size());
    if (chosen > 0 && random.nextBoolean()) {
      sdk.mergeShard(PROJECT, topic, active.get(chosen - 1), active.get(chosen));
    } else {
      sdk.splitShard(PROJECT, topic, active.get(chosen));
    }
  }

  @Override
  public List<LedgerRow> ledger(String table) {
    return dump(table).stream()
        .map(row ->
            new LedgerRow(row.get("id"), Long.parseLong(row.get("version")), row.get("payload")))
        .toList();
  }

  @Override
  public List<String> tables() {
    return sdk.listTopic(PROJECT).getTopicNames();
  }

  /**
   * Null fields are left out. A BLOB is the column "data", and an attribute is "@" and its name.
   */
  @Override
  public List<Map<String, String>> dump(String table) {
    List<Map<String, String>> rows = new ArrayList<>();
    for (RecordEntry record : records(table)) {
      Map<String, String> row = new LinkedHashMap<>();
      if (record.getRecordData() instanceof TupleRecordData tuple) {
        for (Field field : tuple.getRecordSchema().getFields()) {
          if (tuple.getField(field.getName()) instanceof String text) {
            row.put(field.getName(), text);
          }
        }
      } else {
        row.put("data", new String(((BlobRecordData) record.getRecordData()).getData(), UTF_8));
      }
      if (record.getAttributes() != null) {
        record.getAttributes().forEach((name, value) -> row.put("@" + name, value));
      }
      rows.add(row);
    }
    return rows;
  }

  /** Every record with its fields as text, shard by shard, parents before their children. */
  public List<RecordEntry> records(String topic) {
    RecordSchema schema = textSchema(topic);
    List<RecordEntry> records = new ArrayList<>();
    for (ShardEntry shard : sdk.listShard(PROJECT, topic).getShards()) {
      String id = shard.getShardId();
      try {
        String cursor = sdk.getCursor(PROJECT, topic, id, CursorType.OLDEST).getCursor();
        GetRecordsResult page;
        do {
          page = sdk.getRecords(PROJECT, topic, id, schema, cursor, 1000);
          records.addAll(page.getRecords());
          cursor = page.getNextCursor();
        } while (page.getRecordCount() > 0);
      } catch (ShardSealedException drained) {
        // This is how a closed shard tells its end.
      }
    }
    return records;
  }

  /** Every field as a STRING, which shows the stored text and gets the SDK past JSON fields. */
  private RecordSchema textSchema(String topic) {
    RecordSchema schema = new RecordSchema();
    for (MockField field : mock.topic(topic).fields()) {
      schema.addField(new Field(field.name(), FieldType.STRING));
    }
    return schema.getFields().isEmpty() ? null : schema;
  }

  @Override
  protected void stop() {
    server.close();
  }
}
