package io.cloudconnectors.dynamodb.sink;

import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.sink.RowSchema;
import io.cloudconnectors.core.sink.TableAdmin;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.dynamodb.client.ItemPage;
import io.cloudconnectors.dynamodb.client.ScanPlan;
import io.cloudconnectors.dynamodb.client.TableClient;
import io.cloudconnectors.dynamodb.client.TableDefinition;
import io.cloudconnectors.dynamodb.codec.ItemKey;
import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import software.amazon.awssdk.services.dynamodb.model.AttributeDefinition;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;

/** The save modes' calls to DynamoDB. */
@RequiredArgsConstructor
final class DynamoDbAdmin implements TableAdmin {
  private final DynamoDbSinkSettings settings;
  private final TableClient client;

  @Override
  public Presence presence() {
    return client.describe().presence();
  }

  @Override
  public void create() {
    create(declaredKeys());
  }

  private void create(List<AttributeDefinition> keys) {
    client.create(keys, settings.newTable()::define);
    String expiry = settings.newTable().ttlAttribute();
    if (expiry != null) {
      client.enableTimeToLive(expiry);
    }
  }

  /** An item has whatever attributes it is given, so only the indexes have a say. */
  @Override
  public void follow(RowSchema before, boolean mayAdd) {
    TableDescription table = client.describe().table();
    for (AttributeDefinition key :
        table == null
            ? Collections.<AttributeDefinition>emptyList()
            : table.attributeDefinitions()) {
      String name = key.attributeName();
      if (Field.indexOf(before.fields(), name) >= 0 && Field.indexOf(settings.fields(), name) < 0) {
        throw new BadValueException(
            "it drops or renames "
                + Excerpt.of(name)
                + ", so items would leave the index of which that is a key; delete the index, and restore the job");
      }
    }
  }

  /** A job that gives no key of its own keeps the table's. */
  @Override
  public void recreate() {
    List<AttributeDefinition> keys = keysOfNewTable();
    client.drop();
    create(keys);
  }

  /** The table that {@link #create} or {@link #recreate} would make. */
  TableDescription planned() {
    List<AttributeDefinition> keys = keysOfNewTable();
    NewTable table = settings.newTable();
    return TableDescription.builder()
        .attributeDefinitions(keys)
        .keySchema(TableClient.keySchema(keys))
        .provisionedThroughput(units ->
            units.readCapacityUnits(table.readUnits()).writeCapacityUnits(table.writeUnits()))
        .build();
  }

  private List<AttributeDefinition> keysOfNewTable() {
    TableDefinition definition = client.describe();
    if (definition.presence() == Presence.UNKNOWN) {
      throw ConnectorException.invalidJob(
          "Recreating "
              + settings.address()
              + " needs dynamodb:DescribeTable; allow that for this role");
    }
    return settings.keyColumns().isEmpty() && definition.presence() == Presence.PRESENT
        ? presentKeys(definition)
        : declaredKeys();
  }

  private List<AttributeDefinition> declaredKeys() {
    return TableKeys.declared(settings, "To create " + settings.address() + ",");
  }

  private List<AttributeDefinition> presentKeys(TableDefinition definition) {
    List<String> names = TableKeys.of(definition, settings.spelledFor(definition)).names();
    return Objects.requireNonNull(definition.table()).attributeDefinitions().stream()
        .filter(key -> names.contains(key.attributeName()))
        .sorted(Comparator.comparingInt(key -> names.indexOf(key.attributeName())))
        .collect(Collectors.toList());
  }

  @Override
  public boolean hasRows() {
    return !client.peek().items().isEmpty();
  }

  /** DynamoDB has no truncate, and a new table would lose the indexes, streams and TTL. */
  @Override
  public void deleteRows(BulkWriter writer) {
    TableWrites writes =
        new TableWrites(
            settings.toBuilder()
                .writeMode(DynamoDbSinkSettings.WriteMode.PUT)
                .versionColumn(null)
                .build(),
            client);
    writer.write(
        writes.sender(),
        out ->
            forEachKey(
                writes.keys().names(), key -> out.accept(writes.encoder().delete(key, null))));
  }

  private void forEachKey(List<String> keyNames, Consumer<ItemKey> action) {
    ScanPlan scan =
        ScanPlan.builder()
            .address(settings.address())
            .keyNames(keyNames)
            .attributes(keyNames)
            .consistent(true)
            .build();
    byte[] position = null;
    do {
      byte[] after = position;
      position =
          settings
              .address()
              .retries()
              .call(
                  "scan " + settings.address(),
                  () -> readKeys(scan.fetch(client.wire(), 0, 1, after), keyNames, action))
              .lastKey();
    } while (position != null);
  }

  private static ItemPage readKeys(ItemPage page, List<String> keyNames, Consumer<ItemKey> action)
      throws IOException {
    while (page.nextItem()) {
      action.accept(ItemKey.read(page.json(), keyNames));
    }
    return page;
  }

  @Override
  public void close() {
    client.close();
  }
}
