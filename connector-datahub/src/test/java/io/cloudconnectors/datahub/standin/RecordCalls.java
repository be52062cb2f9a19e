package io.cloudconnectors.datahub.standin;

import com.aliyun.datahub.client.model.protobuf.DatahubProtos.FailedRecord;
import com.aliyun.datahub.client.model.protobuf.DatahubProtos.GetRecordsRequest;
import com.aliyun.datahub.client.model.protobuf.DatahubProtos.PutRecordsRequest;
import com.aliyun.datahub.client.model.protobuf.DatahubProtos.PutRecordsResponse;
import com.aliyun.datahub.client.model.protobuf.DatahubProtos.RecordEntry;
import com.google.protobuf.Message;
import io.cloudconnectors.core.standin.FaultInjector;
import io.cloudconnectors.core.standin.FaultInjector.Call;
import io.cloudconnectors.core.standin.FaultInjector.Fate;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * The calls that write and read records, and the faults that they meet.
 *
 * @param metered whether writes count against the shards' rates
 */
record RecordCalls(FaultInjector injector, boolean metered) {
  private static final int MAX_RECORDS_PER_PUT = 10_000;

  private interface Work {
    Optional<Message> apply(Call call) throws IOException;
  }

  /** A put to one shard stores all its records or none. */
  void putToShard(Wire wire, MockTopic topic, String shard)
      throws IOException, InterruptedException {
    byte[] payload = wire.payload();
    serve(
        wire,
        call -> {
          List<RecordEntry> records = records(payload);
          records.forEach(this::checkPoison);
          if (call.refusesEntry()) {
            throw Refusal.throttled();
          }
          topic.put(shard, records, metered ? payload.length : 0);
          return Optional.empty();
        });
  }

  void put(Wire wire, MockTopic topic) throws IOException, InterruptedException {
    byte[] payload = wire.payload();
    serve(
        wire,
        call -> {
          List<RecordEntry> records = records(payload);
          PutRecordsResponse.Builder reply = PutRecordsResponse.newBuilder();
          for (int i = 0; i < records.size(); i++) {
            try {
              checkPoison(records.get(i));
              if (call.refusesEntry()) {
                throw Refusal.throttled();
              }
              topic.route(records.get(i));
            } catch (Refusal refusal) {
              reply.addFailedRecords(
                  FailedRecord.newBuilder()
                      .setIndex(i)
                      .setErrorCode(refusal.code)
                      .setErrorMessage(refusal.getMessage()));
            }
          }
          return Optional.of(reply.setFailedCount(reply.getFailedRecordsCount()).build());
        });
  }

  void get(Wire wire, MockTopic topic, String shard) throws IOException, InterruptedException {
    serve(
        wire,
        call -> {
          GetRecordsRequest request = GetRecordsRequest.parseFrom(wire.payload());
          int limit = call.refusesEntry() ? 1 + call.draw(request.getLimit()) : request.getLimit();
          return Optional.of(topic.read(shard, request.getCursor(), limit));
        });
  }

  private void serve(Wire wire, Work work) throws IOException, InterruptedException {
    Optional<Message> reply;
    try (Call call = injector.begin()) {
      if (call.fate() == Fate.THROTTLE) {
        throw Refusal.throttled();
      } else if (call.fate() == Fate.FAIL) {
        throw new Refusal("InternalServerError", "The service is busy; try again.");
      }
      if (call.fate() == Fate.LATE) {
        call.applyLate(() -> work.apply(call));
        return;
      }
      reply = work.apply(call);
      call.delay();
      if (call.fate() == Fate.DROP_REPLY) {
        return;
      }
    }
    if (reply.isPresent()) {
      wire.reply(reply.get());
    } else {
      wire.replyEmpty();
    }
  }

  private static List<RecordEntry> records(byte[] payload) throws IOException {
    List<RecordEntry> records = PutRecordsRequest.parseFrom(payload).getRecordsList();
    if (records.isEmpty() || records.size() > MAX_RECORDS_PER_PUT) {
      throw Refusal.invalid("A request holds from 1 to 10000 records.");
    }
    return records;
  }

  private void checkPoison(RecordEntry record) {
    String poison = injector.faults().poisonId();
    if (!poison.isEmpty() && record.getData().getData(0).getValue().toStringUtf8().equals(poison)) {
      throw Refusal.malformed("This record is not well-formed.");
    }
  }
}
