package io.cloudconnectors.dynamodb.client;

import io.cloudconnectors.core.concurrent.Shared;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.sink.TableAdmin;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeDefinition;
import software.amazon.awssdk.services.dynamodb.model.CreateTableRequest;
import software.amazon.awssdk.services.dynamodb.model.ExportDescription;
import software.amazon.awssdk.services.dynamodb.model.ExportTableToPointInTimeRequest;
import software.amazon.awssdk.services.dynamodb.model.KeySchemaElement;
import software.amazon.awssdk.services.dynamodb.model.KeyType;
import software.amazon.awssdk.services.dynamodb.model.ResourceInUseException;
import software.amazon.awssdk.services.dynamodb.model.ResourceNotFoundException;
import software.amazon.awssdk.services.dynamodb.model.ScanRequest;
import software.amazon.awssdk.services.dynamodb.model.ScanResponse;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;
import software.amazon.awssdk.services.dynamodb.model.TableStatus;

/**
 * The calls to one table. It makes those that are too rare to need speed with the SDK's client, and
 * gives out the clients for those that carry rows. Thread-safe.
 */
public final class TableClient implements AutoCloseable {
  private static final long POLL_MILLIS = 100;
  private static final Duration LONGEST_CHANGE = Duration.ofMinutes(10);

  private final TableAddress address;
  private final Shared<ConnectionSettings, Connection>.Lease connection;

  TableClient(TableAddress address) {
    this.address = address;
    this.connection = Connection.lease(address.connection());
  }

  public WireClient wire() {
    return connection.get().wire();
  }

  public StreamClient stream(String arn) {
    return new StreamClient(connection.get().streamWire(), address, arn);
  }

  /** Waits out a creation or deletion that is under way. */
  public TableDefinition describe() {
    return describeUntil(definition -> true);
  }

  private TableDefinition describeUntil(Predicate<TableDefinition> wanted) {
    long start = System.nanoTime();
    for (int polls = 1; ; polls++) {
      TableDefinition definition = describeOnce(address.table());
      TableStatus status = definition.table() == null ? null : definition.table().tableStatus();
      if (status != TableStatus.CREATING
          && status != TableStatus.DELETING
          && wanted.test(definition)) {
        return definition;
      }
      if (System.nanoTime() - start > LONGEST_CHANGE.toNanos()) {
        throw ConnectorException.failedCall(
            address + " is not ready after " + LONGEST_CHANGE.toMinutes() + " minutes", null);
      }
      try {
        Thread.sleep(POLL_MILLIS * Math.min(polls, 10));
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw ConnectorException.failedCall("Interrupted while waiting for " + address, e);
      }
    }
  }

  private TableDefinition describeOnce(String table) {
    return address
        .retries()
        .call(
            "describe " + address,
            () -> {
              try {
                return new TableDefinition(
                    TableAdmin.Presence.PRESENT,
                    attempt(
                            "DescribeTable",
                            sdk -> sdk.describeTable(request -> request.tableName(table)))
                        .table());
              } catch (ServiceFailure failure) {
                if (failure.hasCode(ErrorReplies.NOT_FOUND, ErrorReplies.DENIED)) {
                  return failure.hasCode(ErrorReplies.DENIED)
                      ? TableDefinition.UNKNOWN
                      : TableDefinition.MISSING;
                }
                throw failure;
              }
            });
  }

  /** Creates the table; the first key is the partition key, and the definition gives all else. */
  public void create(
      List<AttributeDefinition> keys, Consumer<CreateTableRequest.Builder> definition) {
    List<KeySchemaElement> schema = keySchema(keys);
    boolean created =
        call(
            "create",
            "CreateTable",
            sdk -> {
              try {
                sdk.createTable(request ->
                    request
                        .tableName(address.table())
                        .attributeDefinitions(keys)
                        .keySchema(schema)
                        .applyMutation(definition));
                return true;
              } catch (ResourceInUseException createdByAnotherJob) {
                return false;
              }
            });
    if (address.isArn()) {
      requireCreatedInItsAccount(created);
    }
    // DescribeTable may not know a new table at once.
    describeUntil(found -> found.presence() != TableAdmin.Presence.MISSING);
  }

  public void enableTimeToLive(String attribute) {
    address
        .retries()
        .call(
            "set the TTL of the new " + address,
            () -> {
              try {
                return attempt(
                    "UpdateTimeToLive",
                    sdk ->
                        sdk.updateTimeToLive(request ->
                            request
                                .tableName(address.table())
                                .timeToLiveSpecification(
                                    ttl -> ttl.enabled(true).attributeName(attribute))));
              } catch (ServiceFailure failure) {
                // An attempt whose reply was lost has done it.
                if (failure.getMessage().contains("already enabled")) {
                  return failure;
                }
                throw failure;
              }
            });
  }

  /**
   * Only the new table's own ARN tells whose account the caller's is. If that is not the one meant,
   * the table is taken back.
   */
  private void requireCreatedInItsAccount(boolean created) {
    try (TableClient own = address.inCallersAccount().open()) {
      TableDescription table =
          own.describeUntil(definition -> definition.presence() != TableAdmin.Presence.MISSING)
              .table();
      if (table != null && !address.table().equals(table.tableArn())) {
        if (created) {
          own.drop();
        }
        throw inAnotherAccount("create");
      }
    }
  }

  private ConnectorException inAnotherAccount(String verb) {
    return ConnectorException.invalidJob(
        "Cannot "
            + verb
            + " "
            + address
            + ": it is in another account than the job's credentials, where no table can be created; set role_arn to a role there");
  }

  /** Refuses another account's table, which could be dropped but not created again. */
  public void drop() {
    if (address.isArn()) {
      TableDescription own = describeOnce(address.bareName()).table();
      if (own == null || !address.table().equals(own.tableArn())) {
        throw inAnotherAccount("recreate");
      }
    }
    address
        .retries()
        .callToRemove(
            "drop " + address,
            () ->
                attempt(
                    "DeleteTable",
                    sdk -> {
                      try {
                        return sdk.deleteTable(request -> request.tableName(address.table()));
                      } catch (ResourceNotFoundException droppedByAnEarlierAttempt) {
                        return droppedByAnEarlierAttempt;
                      }
                    }));
    describeUntil(definition -> definition.presence() != TableAdmin.Presence.PRESENT);
  }

  /**
   * Starts a full export, and returns its ARN. For eight hours, a repeat with the same token
   * returns the same export.
   */
  public String startExport(Consumer<ExportTableToPointInTimeRequest.Builder> request) {
    return call("export", "ExportTableToPointInTime", sdk -> sdk.exportTableToPointInTime(request))
        .exportDescription()
        .exportArn();
  }

  public ExportDescription describeExport(String arn) {
    return call(
            "describe the export " + arn + " of",
            "DescribeExport",
            sdk -> sdk.describeExport(request -> request.exportArn(arn)))
        .exportDescription();
  }

  /** Up to so many bytes of an object in S3, from an offset on; null if there is no such object. */
  public byte @Nullable [] readObject(String bucket, String key, long offset, int length)
      throws ServiceFailure {
    try {
      return connection
          .get()
          .s3()
          .getObjectAsBytes(request ->
              request
                  .bucket(bucket)
                  .key(key)
                  .range("bytes=" + offset + "-" + (offset + length - 1)))
          .asByteArrayUnsafe();
    } catch (SdkException e) {
      ServiceFailure failure = ErrorReplies.of("GetObject", e);
      if (failure.hasCode("NoSuchKey", "InvalidRange")) {
        return failure.hasCode("NoSuchKey") ? null : new byte[0];
      }
      throw failure;
    }
  }

  List<String> listTables() {
    return address
        .retries()
        .call(
            "list DynamoDB's tables",
            () ->
                attempt(
                    "ListTables",
                    sdk ->
                        sdk.listTablesPaginator().tableNames().stream()
                            .collect(Collectors.toList())));
  }

  /** One item, or none if the table is empty. The reply's last key names the table's keys. */
  public ScanResponse peek() {
    ScanRequest.Builder request =
        ScanRequest.builder().tableName(address.table()).limit(1).consistentRead(true);
    ScanResponse page;
    do {
      page = call("read", "Scan", sdk -> sdk.scan(request.build()));
      request.exclusiveStartKey(page.lastEvaluatedKey());
    } while (page.items().isEmpty() && !page.lastEvaluatedKey().isEmpty());
    return page;
  }

  private <T> T call(String verb, String operation, Function<DynamoDbClient, T> call) {
    return address.retries().call(verb + " " + address, () -> attempt(operation, call));
  }

  private <T> T attempt(String operation, Function<DynamoDbClient, T> call) throws ServiceFailure {
    try {
      return call.apply(connection.get().sdk());
    } catch (SdkException e) {
      throw ErrorReplies.of(operation, e);
    }
  }

  /** The first key is the partition key. */
  public static List<KeySchemaElement> keySchema(List<AttributeDefinition> keys) {
    List<KeySchemaElement> schema = new ArrayList<>();
    for (AttributeDefinition key : keys) {
      schema.add(
          KeySchemaElement.builder()
              .attributeName(key.attributeName())
              .keyType(schema.isEmpty() ? KeyType.HASH : KeyType.RANGE)
              .build());
    }
    return schema;
  }

  /** The names of a table's or an index's keys, the partition key first. */
  public static List<String> keyNames(List<KeySchemaElement> schema) {
    return schema.stream()
        .sorted(Comparator.comparing(key -> key.keyType() != KeyType.HASH))
        .map(KeySchemaElement::attributeName)
        .collect(Collectors.toList());
  }

  @Override
  public void close() {
    connection.close();
  }
}
