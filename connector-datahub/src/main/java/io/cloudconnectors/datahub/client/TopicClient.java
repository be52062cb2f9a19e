package io.cloudconnectors.datahub.client;

import com.aliyun.datahub.client.common.ErrorCode;
import com.aliyun.datahub.client.impl.request.CommitSubscriptionOffsetRequest;
import com.aliyun.datahub.client.impl.request.GetCursorRequest;
import com.aliyun.datahub.client.impl.request.GetSubscriptionOffsetRequest;
import com.aliyun.datahub.client.impl.request.OpenSubscriptionSessionRequest;
import com.aliyun.datahub.client.model.CursorType;
import com.aliyun.datahub.client.model.GetCursorResult;
import com.aliyun.datahub.client.model.GetSubscriptionOffsetResult;
import com.aliyun.datahub.client.model.ListShardResult;
import com.aliyun.datahub.client.model.ShardEntry;
import com.aliyun.datahub.client.model.SubscriptionOffset;
import com.fasterxml.jackson.core.JsonProcessingException;
import io.cloudconnectors.core.concurrent.Shared;
import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.datahub.codec.Page;
import io.cloudconnectors.datahub.codec.PutFailure;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import lombok.Getter;

/** The calls on one topic, of which each makes one attempt. Many threads use it. */
public final class TopicClient implements AutoCloseable {
  private static final Shared<ConnectionSettings, Connection> CONNECTIONS =
      new Shared<>(Connection::new, Connection::close);

  @Getter private final TopicAddress topic;
  private final Shared<ConnectionSettings, Connection>.Lease connection;
  private final String path;

  public TopicClient(TopicAddress topic) {
    this.topic = topic;
    this.connection = CONNECTIONS.lease(topic.connection());
    this.path = "projects/" + topic.project() + "/topics/" + topic.name();
  }

  /**
   * Repeats a call outside the pipelines, which repeat their own.
   *
   * @param verb such as "describe"
   */
  public <T> T withRetries(String verb, RetryPolicy.Call<T> call) {
    return topic.retries().call(verb + " " + topic, call);
  }

  public TopicDefinition describe() throws IOException {
    byte[] reply = connection.get().json("GetTopic", "GET", path, null);
    try {
      return TopicDefinition.parse(Connection.JSON.readTree(reply));
    } catch (JsonProcessingException | IllegalArgumentException e) {
      // This is every job's first call.
      throw new ServiceFailure(
          ServiceFailure.Kind.FATAL, "the reply does not describe a topic; check endpoint");
    }
  }

  public void create(TopicDefinition definition, int shards) throws IOException {
    connection.get().json("CreateTopic", "POST", path, definition.creation(shards));
  }

  /** Adds a field that may be null. */
  public void append(TopicField field) throws IOException {
    connection
        .get()
        .json(
            "UpdateTopic",
            "POST",
            path,
            Connection.JSON
                .createObjectNode()
                .put("Action", "appendfield")
                .put("FieldName", field.name())
                .put("FieldType", field.type().name()));
  }

  List<String> topicsOfProject() throws IOException {
    byte[] reply =
        connection.get().json("ListTopic", "GET", "projects/" + topic.project() + "/topics", null);
    List<String> names = new ArrayList<>();
    Connection.JSON.readTree(reply).path("TopicNames").forEach(name -> names.add(name.asText()));
    return names;
  }

  /** Deletes the topic if it exists, and repeats the call by itself. */
  public void drop() {
    topic
        .retries()
        .callToRemove(
            "delete " + topic,
            () -> {
              try {
                delete();
                return true;
              } catch (ServiceFailure failure) {
                if (failure.hasCode(ErrorCode.NO_SUCH_TOPIC)) {
                  return false;
                }
                throw failure;
              }
            });
  }

  private void delete() throws IOException {
    connection.get().json("DeleteTopic", "DELETE", path, null);
  }

  public List<ShardEntry> shards() throws IOException {
    byte[] reply = connection.get().json("ListShard", "GET", path + "/shards", null);
    return Connection.JSON.readValue(reply, ListShardResult.class).getShards();
  }

  /** Stores all of the frame's records, or none. */
  public void put(String shard, byte[] frame) throws IOException {
    connection.get().protobuf("PutRecords", "pub", path + "/shards/" + shard, frame);
  }

  /**
   * Has the service route the frame's records. Returns, by their indexes, why some were not stored.
   */
  public Map<Integer, ServiceFailure> route(byte[] frame, int records) throws IOException {
    Connection.Reply reply =
        connection.get().protobuf("PutRecords", "pub", path + "/shards", frame);
    Map<Integer, ServiceFailure> failures = new HashMap<>();
    try {
      for (PutFailure record : PutFailure.listedIn(reply.content(), records)) {
        failures.put(record.index(), connection.get().failure("PutRecords", reply, record));
      }
    } catch (IOException e) {
      throw new IOException(e.getMessage() + " (request id " + reply.requestId() + ")", e);
    }
    return failures;
  }

  /** The parameter is a sequence number or epoch milliseconds, or -1 where the type takes none. */
  GetCursorResult seek(String shard, CursorType type, long parameter) throws IOException {
    GetCursorRequest request = new GetCursorRequest().setType(type).setParameter(parameter);
    byte[] reply = connection.get().json("GetRecords", "POST", path + "/shards/" + shard, request);
    return Connection.JSON.readValue(reply, GetCursorResult.class);
  }

  public Page get(String shard, String cursor, int limit) throws IOException {
    return new Page(
        connection
            .get()
            .protobuf("GetRecords", "sub", path + "/shards/" + shard, Page.request(cursor, limit))
            .content());
  }

  public Map<String, SubscriptionOffset> offsets(String subscription, List<String> shards)
      throws IOException {
    return offsets(subscription, new GetSubscriptionOffsetRequest().setShardIds(shards));
  }

  /** Opens the shards' sessions, which ends those of any other consumer. */
  public Map<String, SubscriptionOffset> takeOver(String subscription, List<String> shards)
      throws IOException {
    return offsets(subscription, new OpenSubscriptionSessionRequest().setShardIds(shards));
  }

  private Map<String, SubscriptionOffset> offsets(String subscription, Object request)
      throws IOException {
    byte[] reply = connection.get().json("GetOffset", "POST", offsetsPath(subscription), request);
    return Connection.JSON.readValue(reply, GetSubscriptionOffsetResult.class).getOffsets();
  }

  public void commit(String subscription, Map<String, SubscriptionOffset> offsets)
      throws IOException {
    Object request = new CommitSubscriptionOffsetRequest().setOffsets(offsets);
    connection.get().json("CommitOffset", "PUT", offsetsPath(subscription), request);
  }

  private String offsetsPath(String subscription) {
    return path + "/subscriptions/" + subscription + "/offsets";
  }

  @Override
  public void close() {
    connection.close();
  }
}
