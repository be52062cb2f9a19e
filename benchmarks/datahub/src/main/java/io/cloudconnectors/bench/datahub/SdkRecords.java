package io.cloudconnectors.bench.datahub;

import com.aliyun.datahub.client.DatahubClient;
import com.aliyun.datahub.client.DatahubClientBuilder;
import com.aliyun.datahub.client.auth.AliyunAccount;
import com.aliyun.datahub.client.common.DatahubConfig;
import com.aliyun.datahub.client.http.HttpConfig;
import com.aliyun.datahub.client.model.CompressType;
import com.aliyun.datahub.client.model.RecordEntry;
import com.aliyun.datahub.client.model.RecordSchema;
import com.aliyun.datahub.client.model.TupleRecordData;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.cloudconnectors.bench.Trial;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.apache.seatunnel.api.table.type.SeaTunnelDataType;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;
import org.apache.seatunnel.api.table.type.SqlType;

/** The SDK as its peers set it up, and rows to and from its objects. Nested values are JSON. */
final class SdkRecords {
  private static final ObjectMapper JSON = new ObjectMapper();

  private SdkRecords() {}

  static DatahubClient client(Trial trial) {
    return DatahubClientBuilder.newBuilder()
        .setDatahubConfig(new DatahubConfig(trial.url(), new AliyunAccount("dummy", "dummy"), true))
        .setHttpConfig(new HttpConfig().setCompressType(CompressType.LZ4))
        .build();
  }

  static RecordSchema schema(DatahubClient client) {
    return client.getTopic(DataHubServer.PROJECT, DataHubServer.TOPIC).getRecordSchema();
  }

  /** Runs the work of each shard on a thread of its own. */
  static void onEachShard(IntConsumer work) throws InterruptedException {
    List<Thread> threads =
        IntStream.range(0, DataHubServer.SHARDS)
            .mapToObj(shard -> new Thread(() -> work.accept(shard)))
            .toList();
    threads.forEach(Thread::start);
    for (Thread thread : threads) {
      thread.join();
    }
  }

  static RecordEntry record(RecordSchema schema, SeaTunnelRowType type, SeaTunnelRow row) {
    TupleRecordData data = new TupleRecordData(schema);
    for (int i = 0; i < row.getArity(); i++) {
      data.setField(i, stored(type.getFieldType(i), row.getField(i)));
    }
    RecordEntry record = new RecordEntry();
    record.setRecordData(data);
    return record;
  }

  static Object stored(SeaTunnelDataType<?> type, Object value) {
    if (!isNested(type)) {
      return value;
    }
    try {
      return JSON.writeValueAsString(
          value instanceof SeaTunnelRow row ? members((SeaTunnelRowType) type, row) : value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Map<String, Object> members(SeaTunnelRowType type, SeaTunnelRow row) {
    Map<String, Object> members = new LinkedHashMap<>();
    for (int i = 0; i < row.getArity(); i++) {
      members.put(type.getFieldName(i), row.getField(i));
    }
    return members;
  }

  static Object[] fields(SeaTunnelRowType type, RecordEntry record) {
    TupleRecordData data = (TupleRecordData) record.getRecordData();
    Object[] fields = new Object[type.getTotalFields()];
    for (int i = 0; i < fields.length; i++) {
      SeaTunnelDataType<?> field = type.getFieldType(i);
      fields[i] = isNested(field) ? parsed(field, (String) data.getField(i)) : data.getField(i);
    }
    return fields;
  }

  private static Object parsed(SeaTunnelDataType<?> type, String json) {
    try {
      return switch (type.getSqlType()) {
        case ARRAY -> JSON.readValue(json, Object[].class);
        case MAP -> JSON.readValue(json, Map.class);
        default -> new SeaTunnelRow(JSON.readValue(json, Map.class).values().toArray());
      };
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static boolean isNested(SeaTunnelDataType<?> type) {
    SqlType kind = type.getSqlType();
    return kind == SqlType.ARRAY || kind == SqlType.MAP || kind == SqlType.ROW;
  }
}
