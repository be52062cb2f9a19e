package io.cloudconnectors.dynamodb.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.value.Json;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import lombok.Value;
import org.jspecify.annotations.Nullable;

/** The calls of DynamoDB Streams on one stream. */
@RequiredArgsConstructor
public final class StreamClient {
  /** All consumers of a stream share its 10 calls of DescribeStream a second. */
  private static final long PAGE_PAUSE = TimeUnit.MILLISECONDS.toNanos(250);

  private final WireClient wire;
  @Getter private final TableAddress table;
  private final String arn;

  /** What was asked for is past the stream's 24 hours. */
  public static final class Trimmed extends Exception {
    private static final long serialVersionUID = 1L;

    Trimmed(ServiceFailure cause) {
      super(cause);
    }
  }

  /** One reply to DescribeStream. */
  @Getter
  public static final class ShardPage {
    private final List<Shard> shards = new ArrayList<>();
    private String status = "";

    /** It is null on the last page. */
    private @Nullable String lastShard;
  }

  /** A shard as it is listed. */
  @Value
  public static class Shard {
    String id;
    @Nullable String parent;
    boolean closed;
  }

  /** The service's time at its last reply. */
  public Instant serviceTime() {
    return wire.serviceTime();
  }

  /**
   * All shards. The status is the first page's, since only a listing that was begun after a
   * stream's end is sure to be whole.
   */
  public ShardPage list() throws IOException {
    // A page that fails is asked for again, and not the whole listing.
    String action = "list the shards of " + table;
    ShardPage all = table.retries().call(action, () -> describe(null));
    while (all.lastShard != null) {
      RetryPolicy.pause(PAGE_PAUSE);
      ShardPage page = table.retries().call(action, () -> describe(all.lastShard));
      all.shards.addAll(page.shards);
      all.lastShard = page.lastShard;
    }
    return all;
  }

  public ShardPage describe(@Nullable String afterShard) throws IOException {
    ShardPage page = new ShardPage();
    try (JsonParser json =
        Json.FACTORY.createParser(
            call("DescribeStream", "StreamArn", arn, "ExclusiveStartShardId", afterShard))) {
      while (json.nextToken() != null) {
        String name = json.currentToken() == JsonToken.FIELD_NAME ? json.currentName() : "";
        if (name.equals("StreamStatus")) {
          page.status = json.nextTextValue();
        } else if (name.equals("LastEvaluatedShardId")) {
          page.lastShard = present(json.nextTextValue());
        } else if (name.equals("Shards") && json.nextToken() == JsonToken.START_ARRAY) {
          while (json.nextToken() == JsonToken.START_OBJECT) {
            Map<String, String> shard = leaves(json);
            page.shards.add(
                new Shard(
                    required(shard, "ShardId"),
                    present(shard.get("ParentShardId")),
                    shard.containsKey("EndingSequenceNumber")));
          }
        }
      }
    } catch (Trimmed e) {
      throw ConnectorException.failedCall(
          "The stream "
              + arn
              + " no longer exists, and changes to "
              + table
              + " were missed; start the job afresh with read_mode = snapshot_and_stream",
          e);
    }
    if (page.status.isEmpty()) {
      throw notDynamoDb();
    }
    return page;
  }

  /** An iterator that starts after a sequence number, or else at the shard's oldest record. */
  public String iterator(String shard, @Nullable String after) throws IOException, Trimmed {
    return iterator(shard, after == null ? "TRIM_HORIZON" : "AFTER_SEQUENCE_NUMBER", after);
  }

  /** An iterator that starts after the shard's newest record. It lasts for 15 minutes. */
  public String iteratorAtTip(String shard) throws IOException, Trimmed {
    return iterator(shard, "LATEST", null);
  }

  private String iterator(String shard, String type, @Nullable String after)
      throws IOException, Trimmed {
    byte[] reply =
        call(
            "GetShardIterator",
            "StreamArn",
            arn,
            "ShardId",
            shard,
            "ShardIteratorType",
            type,
            "SequenceNumber",
            after);
    try (JsonParser json = Json.FACTORY.createParser(reply)) {
      json.nextToken();
      return required(leaves(json), "ShardIterator");
    }
  }

  /** The reply to GetRecords; null if the iterator has expired. */
  public byte @Nullable [] records(String iterator) throws IOException, Trimmed {
    try {
      return call("GetRecords", "ShardIterator", iterator);
    } catch (ServiceFailure e) {
      if (e.hasCode("ExpiredIteratorException")) {
        return null;
      }
      throw e;
    }
  }

  /** The request's members are names and values in turn; one with a null value is left out. */
  private byte[] call(String operation, @Nullable String... members) throws IOException, Trimmed {
    String request =
        Json.text(json -> {
          json.writeStartObject();
          for (int i = 0; i < members.length; i += 2) {
            if (members[i + 1] != null) {
              json.writeStringField(members[i], members[i + 1]);
            }
          }
          json.writeEndObject();
        });
    try {
      return wire.call(operation, request.getBytes(UTF_8));
    } catch (ServiceFailure e) {
      if (e.hasCode(ErrorReplies.NOT_FOUND, "TrimmedDataAccessException")) {
        throw new Trimmed(e);
      }
      throw e;
    }
  }

  /** An object's values at any depth, by their own names. */
  private static Map<String, String> leaves(JsonParser json) throws IOException {
    Map<String, String> leaves = new HashMap<>();
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      if (json.nextToken() == JsonToken.START_OBJECT) {
        leaves.putAll(leaves(json));
      } else if (json.getValueAsString() != null) {
        leaves.put(name, json.getText());
      }
      json.skipChildren();
    }
    return leaves;
  }

  private static String required(Map<String, String> members, String name) throws IOException {
    String value = members.get(name);
    if (value == null) {
      throw notDynamoDb();
    }
    return value;
  }

  private static @Nullable String present(@Nullable String text) {
    return text == null || text.isEmpty() ? null : text;
  }

  public static IOException notDynamoDb() {
    return new IOException(
        "the reply is not one of DynamoDB Streams; check the options url and stream_url");
  }
}
