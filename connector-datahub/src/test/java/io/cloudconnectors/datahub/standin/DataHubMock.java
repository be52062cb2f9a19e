package io.cloudconnectors.datahub.standin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import io.cloudconnectors.core.standin.FaultInjector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** DataHub's HTTP interface, for one project. The owner's calls meet no faults and no denials. */
public final class DataHubMock implements HttpHandler {
  public static final String PROJECT = "demo_project";
  public static final String ACCESS_ID = "dummy-id";
  public static final String ACCESS_KEY = "dummy-secret";

  /** An id whose key is {@link #ACCESS_KEY}, and which needs {@link #SECURITY_TOKEN} too. */
  private static final String TEMPORARY_ID = "STS.dummy-id";

  private static final String SECURITY_TOKEN = "dummy-token";
  static final String OWNER = "owner";

  private static final Map<String, String> KEYS =
      Map.of(ACCESS_ID, ACCESS_KEY, TEMPORARY_ID, ACCESS_KEY, OWNER, ACCESS_KEY);

  /** Records have no field names and live on shards, so using them takes these two as well. */
  private static final Set<String> RECORD_PERMISSIONS =
      Set.of("PutRecords", "GetRecords", "GetTopic", "ListShard");

  private static final Pattern PATH =
      Pattern.compile(
          "/projects/(?<project>\\w+)/topics(?:/(?<topic>\\w+)"
              + "(?:/(?<part>shards|subscriptions)(?:/(?<id>\\w+)(?<offsets>/offsets)?)?)?)?");

  private final FaultInjector injector;
  private final RecordCalls usersCalls;
  private final RecordCalls ownersCalls = new RecordCalls(new FaultInjector(), false);
  private final Map<String, MockTopic> topics = new ConcurrentSkipListMap<>();
  private final Map<String, AtomicLong> calls = new ConcurrentHashMap<>();
  private final AtomicLong subscriptionIds = new AtomicLong(1_700_000_000_000L);
  private volatile Set<String> denied = Set.of();
  private volatile Consumer<String> watcher = _ -> {};

  public DataHubMock(FaultInjector injector) {
    this.injector = injector;
    this.usersCalls = new RecordCalls(injector, true);
  }

  public MockTopic topic(String name) {
    MockTopic topic = topics.get(name.toLowerCase(Locale.ROOT));
    if (topic == null) {
      throw new Refusal("NoSuchTopic", "There is no such topic.");
    }
    return topic;
  }

  /** Takes these RAM permissions, such as "ListShard", from the user, and gives back all others. */
  public void deny(String... permissions) {
    denied = Set.of(permissions);
  }

  /**
   * Shows the watcher the permission of each of the user's calls before it is served. It may throw
   * a {@link Refusal}.
   */
  public void watch(Consumer<String> next) {
    watcher = next;
  }

  /** How many of the user's calls have needed this permission. */
  public long calls(String permission) {
    return calls.getOrDefault(permission, new AtomicLong()).get();
  }

  void create(String name, MockTopic topic) {
    if (topics.putIfAbsent(MockTopic.checkedName(name), topic) != null) {
      throw new Refusal("TopicAlreadyExist", "This topic exists already.");
    }
  }

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Wire wire = new Wire(exchange);
      try {
        new Request(wire).serve();
      } catch (Refusal refusal) {
        wire.refuse(refusal);
      } catch (RuntimeException | IOException unreadable) {
        wire.refuse(Refusal.invalid(unreadable.toString()));
      } catch (InterruptedException stopping) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private final class Request {
    private final Wire wire;
    private final Matcher path;
    private final boolean byOwner;

    Request(Wire wire) {
      this.wire = wire;
      String signer = wire.signer(KEYS);
      byOwner = signer.equals(OWNER);
      String token = signer.equals(TEMPORARY_ID) ? SECURITY_TOKEN : "";
      if (!wire.header("x-datahub-security-token").equals(token)) {
        throw new Refusal("Unauthorized", "The security token is not valid.");
      }
      path = PATH.matcher(wire.path());
      if (!path.matches() || !wire.header("x-datahub-client-version").equals("1.1")) {
        throw new Refusal("InvalidUriSpec", "Unknown path or version.");
      }
      if (!path.group("project").equalsIgnoreCase(PROJECT)) {
        throw new Refusal("NoSuchProject", "There is no such project.");
      }
    }

    void serve() throws IOException, InterruptedException {
      if (path.group("topic") == null) {
        need("ListTopic");
        ObjectNode reply = Wire.JSON.createObjectNode();
        topics.keySet().forEach(reply.putArray("TopicNames")::add);
        wire.reply(reply);
      } else if (path.group("part") == null) {
        serveTopic(path.group("topic"));
      } else if (path.group("part").equals("shards")) {
        serveShards(topic(path.group("topic")), path.group("id"));
      } else {
        serveSubscriptions(topic(path.group("topic")), path.group("id"));
      }
    }

    private void need(String permission) {
      if (byOwner) {
        return;
      }
      calls.computeIfAbsent(permission, first -> new AtomicLong()).incrementAndGet();
      watcher.accept(permission);
      if (denied.contains(permission)
          || injector.faults().describeDenied() && !RECORD_PERMISSIONS.contains(permission)) {
        throw new Refusal("NoPermission", "The account may not do this.");
      }
    }

    private void serveTopic(String name) throws IOException {
      if (wire.method().equals("GET")) {
        need("GetTopic");
        wire.reply(topic(name).describe());
        return;
      }
      JsonNode request = wire.json();
      switch (wire.method() + " " + request.path("Action").asText().toLowerCase(Locale.ROOT)) {
        case "POST create" -> {
          need("CreateTopic");
          create(name, declaredTopic(request));
        }
        case "POST appendfield" -> {
          need("UpdateTopic");
          String field = request.required("FieldName").asText();
          topic(name).append(new MockField(field, request.required("FieldType").asText(), false));
        }
        case "DELETE " -> {
          need("DeleteTopic");
          topics.values().remove(topic(name));
        }
        default -> throw Refusal.invalid("Unknown action.");
      }
      wire.replyEmpty();
    }

    private MockTopic declaredTopic(JsonNode request) throws IOException {
      List<MockField> fields = new ArrayList<>();
      for (JsonNode field :
          Wire.JSON.readTree(request.path("RecordSchema").asText()).path("fields")) {
        fields.add(
            new MockField(
                field.required("name").asText(),
                field.required("type").asText(),
                field.path("notnull").asBoolean()));
      }
      if (!request.required("RecordType").asText().equals(fields.isEmpty() ? "BLOB" : "TUPLE")
          || request.required("Comment").asText().length() > 1024) {
        throw Refusal.invalid("The record type, schema or comment is not valid.");
      }
      return new MockTopic(
          fields,
          request.required("ShardCount").asInt(),
          request.required("Lifecycle").asInt(),
          request.path("ExpandMode").asText());
    }

    private void serveShards(MockTopic topic, String shard)
        throws IOException, InterruptedException {
      RecordCalls records = byOwner ? ownersCalls : usersCalls;
      String action = wire.header("x-datahub-request-action");
      if (wire.method().equals("GET")) {
        need("ListShard");
        wire.reply(topic.listShards());
      } else if (action.equals("pub")) {
        need("PutRecords");
        if (shard == null) {
          records.put(wire, topic);
        } else {
          records.putToShard(wire, topic, shard);
        }
      } else if (action.equals("sub")) {
        need("GetRecords");
        records.get(wire, topic, shard);
      } else {
        serveShardAction(topic, shard, wire.json());
      }
    }

    private void serveShardAction(MockTopic topic, String shard, JsonNode request)
        throws IOException {
      String subject = request.path("ShardId").asText();
      switch (request.path("Action").asText()) {
        case "cursor" -> {
          need("GetRecords");
          wire.reply(topic.seek(shard, request));
        }
        case "split" -> {
          need("SplitShard");
          wire.reply(topic.split(subject, request.required("SplitKey").asText()));
        }
        case "merge" -> {
          need("MergeShard");
          wire.reply(topic.merge(subject, request.required("AdjacentShardId").asText()));
        }
        case "extend" -> {
          need("UpdateShard");
          topic.extend(request.required("ShardNumber").asInt());
          wire.replyEmpty();
        }
        default -> throw Refusal.invalid("Unknown action.");
      }
    }

    private void serveSubscriptions(MockTopic topic, String id) throws IOException {
      if (id == null) {
        need("CreateSubscription");
        String created = subscriptionIds.incrementAndGet() + "MOCK";
        topic.subscriptions.put(created, new MockSubscription(topic));
        wire.reply(Wire.JSON.createObjectNode().put("SubId", created));
        return;
      }
      need(wire.method().equals("PUT") ? "CommitOffset" : "GetOffset");
      MockSubscription subscription = topic.subscriptions.get(id);
      if (subscription == null || path.group("offsets") == null) {
        throw new Refusal("NoSuchSubscription", "There is no such subscription.");
      }
      wire.reply(subscription.serve(wire.json()));
    }
  }
}
