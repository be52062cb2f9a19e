package io.cloudconnectors.dynamodb.standin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.standin.FaultInjector;
import io.cloudconnectors.core.standin.Faults;
import io.cloudconnectors.core.standin.GatedStandIn;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.core.standin.LoopbackServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import lombok.Getter;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeDefinition;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.BillingMode;
import software.amazon.awssdk.services.dynamodb.model.CreateTableRequest;
import software.amazon.awssdk.services.dynamodb.model.KeySchemaElement;
import software.amazon.awssdk.services.dynamodb.model.KeyType;
import software.amazon.awssdk.services.dynamodb.model.TableStatus;
import software.amazon.awssdk.services.dynamodb.model.WriteRequest;

/** Dynalite behind a fault front, with AWS's own client to set up and read back. */
public final class DynamoDbStandIn extends GatedStandIn {
  /** The account of every caller. */
  public static final String ACCOUNT = "000000000000";

  /** Lets a test watch calls, or answer some itself. */
  public interface Interceptor {
    Interceptor NONE = (operation, request, service) -> service.call();

    Reply answer(String operation, ObjectNode request, Callable<Reply> service) throws Exception;
  }

  private final Dynalite dynalite = new Dynalite();
  private final Streams streams = new Streams(dynalite);
  @Getter private final MockExports exports = new MockExports(dynalite);
  private final FaultFront front = new FaultFront(streams, exports, injector);
  private final LoopbackServer frontDoor = new LoopbackServer(front);
  private final LoopbackServer backDoor =
      new LoopbackServer(new FaultFront(streams, exports, new FaultInjector()));

  /** Goes past the faults. */
  @Getter
  private final DynamoDbClient sdk =
      DynamoDbClient.builder()
          .endpointOverride(URI.create(backDoor.url()))
          .region(Region.US_EAST_1)
          .credentialsProvider(
              StaticCredentialsProvider.create(AwsBasicCredentials.create("dummy", "dummy")))
          .build();

  public DynamoDbStandIn() {
    openGateway(frontDoor.port());
  }

  @Override
  public String plugin() {
    return "AmazonDynamoDB";
  }

  @Override
  public Map<String, Object> connection() {
    return Map.of(
        "url",
        "http://" + address(),
        "region",
        "us-east-1",
        "access_key_id",
        "dummy-key",
        "secret_access_key",
        "dummy-secret");
  }

  @Override
  public Map<String, Object> sinkOptions(String table) {
    Map<String, Object> options = options(table);
    options.put("key_columns", List.of("id"));
    return options;
  }

  @Override
  public Map<String, Object> sourceOptions(String table) {
    return Tables.with(
        options(table), "schema { fields { id = string, version = bigint, payload = string } }");
  }

  /** The connection and the table. */
  public Map<String, Object> options(String table) {
    Map<String, Object> options = new LinkedHashMap<>(connection());
    options.put("table", table);
    return options;
  }

  @Override
  public void createLedger(String table) {
    create(table, "id S");
  }

  /** Keys are given like "id S", the partition key first. */
  public void create(String table, String... keys) {
    create(definition(table, keys));
  }

  public static CreateTableRequest.Builder definition(String table, String... keys) {
    List<AttributeDefinition> attributes = new ArrayList<>();
    List<KeySchemaElement> schema = new ArrayList<>();
    for (String key : keys) {
      String[] parts = key.split(" ");
      attributes.add(
          AttributeDefinition.builder().attributeName(parts[0]).attributeType(parts[1]).build());
      schema.add(
          KeySchemaElement.builder()
              .attributeName(parts[0])
              .keyType(schema.isEmpty() ? KeyType.HASH : KeyType.RANGE)
              .build());
    }
    return CreateTableRequest.builder()
        .tableName(table)
        .attributeDefinitions(attributes)
        .keySchema(schema)
        .billingMode(BillingMode.PAY_PER_REQUEST);
  }

  public void create(CreateTableRequest.Builder definition) {
    String table = sdk.createTable(definition.build()).tableDescription().tableName();
    await()
        .pollInterval(Duration.ofMillis(10))
        .until(() ->
            sdk.describeTable(request -> request.tableName(table)).table().tableStatus()
                == TableStatus.ACTIVE);
  }

  @Override
  public void enableStream(String table) {
    enableStream(table, "NEW_AND_OLD_IMAGES", Duration.ofMinutes(2)).backdate(Duration.ZERO);
  }

  /** Gives the table a new stream, whose clock is behind by its age. */
  public MockStream enableStream(String table, String viewType, Duration age) {
    return enableStream(table, viewType, Clock.offset(Clock.systemUTC(), age.negated()));
  }

  /** Gives the table a new stream, whose name, shards and records bear the clock's time. */
  public MockStream enableStream(String table, String viewType, Clock clock) {
    try {
      return streams.enable(table, viewType, clock);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void reshard(String table, long seed) {
    streams.of(table).reshard(new Random(seed));
  }

  @Override
  public void load(String table, List<LedgerRow> rows) {
    put(
        table,
        rows.stream()
            .map(row ->
                Map.of(
                    "id",
                    AttributeValue.fromS(row.id()),
                    "version",
                    AttributeValue.fromN(Long.toString(row.version())),
                    "payload",
                    AttributeValue.fromS(row.payload())))
            .toList());
  }

  @Override
  public void delete(String table, List<String> ids) {
    for (String id : ids) {
      sdk.deleteItem(
          request -> request.tableName(table).key(Map.of("id", AttributeValue.fromS(id))));
    }
  }

  public void put(String table, List<Map<String, AttributeValue>> items) {
    for (int from = 0; from < items.size(); from += 25) {
      List<WriteRequest> writes =
          items.subList(from, Math.min(items.size(), from + 25)).stream()
              .map(item -> WriteRequest.builder().putRequest(put -> put.item(item)).build())
              .toList();
      sdk.batchWriteItem(request -> request.requestItems(Map.of(table, writes)));
    }
  }

  /** Stores an item that is given as DynamoDB JSON. */
  public void put(String table, String item) {
    try {
      ObjectNode request = Reply.JSON.createObjectNode().put("TableName", table);
      Reply reply = streams.call("PutItem", request.set("Item", Reply.JSON.readTree(item)));
      assertThat(reply.status()).as("%s", reply.body()).isEqualTo(200);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public List<Map<String, AttributeValue>> items(String table) {
    return sdk
        .scanPaginator(request -> request.tableName(table).consistentRead(true))
        .items()
        .stream()
        .toList();
  }

  @Override
  public List<LedgerRow> ledger(String table) {
    return items(table).stream()
        .map(item ->
            new LedgerRow(
                item.get("id").s(),
                Long.parseLong(item.get("version").n()),
                item.get("payload").s()))
        .toList();
  }

  @Override
  public List<String> tables() {
    return sdk.listTablesPaginator().tableNames().stream().toList();
  }

  @Override
  public List<Map<String, String>> dump(String table) {
    return items(table).stream().map(DynamoDbStandIn::show).toList();
  }

  private static Map<String, String> show(Map<String, AttributeValue> attributes) {
    Map<String, String> shown = new TreeMap<>();
    attributes.forEach((name, value) -> shown.put(name, show(value)));
    return shown;
  }

  private static String show(AttributeValue value) {
    return switch (value.type()) {
      case S -> value.s();
      case N -> value.n();
      case B -> "0x" + HexFormat.of().formatHex(value.b().asByteArray());
      case BOOL -> value.bool().toString();
      case NUL -> "NULL";
      case M -> show(value.m()).toString();
      case L -> value.l().stream().map(DynamoDbStandIn::show).toList().toString();
      default -> value.toString();
    };
  }

  /** Until the next {@link #inject}. */
  public void intercept(Interceptor interceptor) {
    front.intercept(interceptor);
  }

  /** Gives every call of one operation this reply, until the next {@link #inject}. */
  public void answer(String operation, Reply reply) {
    intercept((called, request, real) -> called.equals(operation) ? reply : real.call());
  }

  @Override
  public void inject(Faults faults) {
    front.intercept(Interceptor.NONE);
    super.inject(faults);
  }

  @Override
  protected void stop() {
    frontDoor.close();
    sdk.close();
    backDoor.close();
    dynalite.close();
    exports.delete();
  }
}
