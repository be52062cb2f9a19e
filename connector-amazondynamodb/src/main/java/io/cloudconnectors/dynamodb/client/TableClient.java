package io.cloudconnectors.dynamodb.client;

import io.cloudconnectors.core.ConnectorException;
import io.cloudconnectors.core.Shared;
import io.cloudconnectors.core.sink.TableAdmin;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeDefinition;
import software.amazon.awssdk.services.dynamodb.model.BillingMode;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;
import software.amazon.awssdk.services.dynamodb.model.KeySchemaElement;
import software.amazon.awssdk.services.dynamodb.model.KeyType;
import software.amazon.awssdk.services.dynamodb.model.ResourceInUseException;
import software.amazon.awssdk.services.dynamodb.model.ResourceNotFoundException;
import software.amazon.awssdk.services.dynamodb.model.ScanRequest;
import software.amazon.awssdk.services.dynamodb.model.ScanResponse;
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
      TableDefinition definition = describeOnce();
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

  private TableDefinition describeOnce() {
    return call(
        "DescribeTable",
        sdk -> {
          try {
            return new TableDefinition(
                TableAdmin.Presence.PRESENT,
                sdk.describeTable(request -> request.tableName(address.table())).table());
          } catch (ResourceNotFoundException e) {
            return TableDefinition.MISSING;
          } catch (DynamoDbException e) {
            if (ServiceError.of(e).kind() == ServiceError.Kind.DENIED) {
              return TableDefinition.UNKNOWN;
            }
            throw e;
          }
        });
  }

  /** Creates an on-demand table; the first key is the partition key. */
  public void create(List<AttributeDefinition> keys) {
    List<KeySchemaElement> schema = new ArrayList<>();
    for (AttributeDefinition key : keys) {
      schema.add(
          KeySchemaElement.builder()
              .attributeName(key.attributeName())
              .keyType(schema.isEmpty() ? KeyType.HASH : KeyType.RANGE)
              .build());
    }
    call(
        "CreateTable",
        sdk -> {
          try {
            return sdk.createTable(request ->
                request
                    .tableName(address.bareName())
                    .attributeDefinitions(keys)
                    .keySchema(schema)
                    .billingMode(BillingMode.PAY_PER_REQUEST));
          } catch (ResourceInUseException createdByAnotherJob) {
            return createdByAnotherJob;
          }
        });
    // DescribeTable may not know a new table at once.
    describeUntil(definition -> definition.presence() != TableAdmin.Presence.MISSING);
  }

  public void drop() {
    call("DeleteTable", sdk -> sdk.deleteTable(request -> request.tableName(address.table())));
    describeUntil(definition -> definition.presence() != TableAdmin.Presence.PRESENT);
  }

  /** One item, or none if the table is empty. The reply's last key names the table's keys. */
  public ScanResponse peek() {
    ScanRequest.Builder request =
        ScanRequest.builder().tableName(address.table()).limit(1).consistentRead(true);
    ScanResponse page;
    do {
      page = call("Scan", sdk -> sdk.scan(request.build()));
      request.exclusiveStartKey(page.lastEvaluatedKey());
    } while (page.items().isEmpty() && !page.lastEvaluatedKey().isEmpty());
    return page;
  }

  private <T> T call(String operation, Function<DynamoDbClient, T> call) {
    try {
      return call.apply(connection.get().sdk());
    } catch (DynamoDbException e) {
      throw ServiceError.of(e).fatal(operation, address);
    } catch (AwsServiceException e) {
      throw ConnectorException.failedCall(
          "Cannot get credentials for "
              + address
              + ": "
              + ServiceError.of(e).getMessage()
              + "; check role_arn and external_id",
          null);
    } catch (SdkException e) {
      throw ConnectorException.failedCall(
          operation
              + " failed on "
              + address
              + ": "
              + e.getMessage()
              + "; check url, region and the credentials",
          e);
    }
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
