package io.cloudconnectors.dynamodb.sink;

import io.cloudconnectors.core.ConnectorException;
import io.cloudconnectors.core.Patience;
import io.cloudconnectors.core.sink.BulkWrite;
import io.cloudconnectors.core.sink.TableAdmin;
import io.cloudconnectors.dynamodb.client.ItemPage;
import io.cloudconnectors.dynamodb.client.ScanPlan;
import io.cloudconnectors.dynamodb.client.TableControl;
import io.cloudconnectors.dynamodb.codec.ItemKey;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import software.amazon.awssdk.services.dynamodb.model.AttributeDefinition;

/** The save modes' calls to DynamoDB. */
@RequiredArgsConstructor
final class DynamoDbAdmin implements TableAdmin {
  private final DynamoDbSinkSettings settings;
  private final TableControl control;

  @Override
  public Presence presence() {
    return control.describe().presence();
  }

  @Override
  public void create() {
    control.create(declaredKeys());
  }

  /** A job that gives no key of its own keeps the table's. */
  @Override
  public void recreate() {
    TableControl.Description description = control.describe();
    if (description.presence() == Presence.UNKNOWN) {
      throw ConnectorException.invalidJob(
          "Recreating "
              + settings.address()
              + " needs dynamodb:DescribeTable; allow that for this role");
    }
    List<AttributeDefinition> keys =
        settings.keyColumns().isEmpty() ? presentKeys(description) : declaredKeys();
    control.drop();
    control.create(keys);
  }

  private List<AttributeDefinition> declaredKeys() {
    return TableKeys.declared(settings, "To create " + settings.address() + ",");
  }

  private List<AttributeDefinition> presentKeys(TableControl.Description description) {
    List<String> names = TableKeys.of(description, settings).names();
    return Objects.requireNonNull(description.table()).attributeDefinitions().stream()
        .filter(key -> names.contains(key.attributeName()))
        .sorted(Comparator.comparingInt(key -> names.indexOf(key.attributeName())))
        .collect(Collectors.toList());
  }

  @Override
  public boolean hasRows() {
    return !control.peek().items().isEmpty();
  }

  /** DynamoDB has no truncate, and a new table would lose the indexes, streams and TTL. */
  @Override
  public void deleteRows() {
    TableWrites writes =
        new TableWrites(
            settings.toBuilder().writeMode(DynamoDbSinkSettings.WriteMode.PUT).build(), control);
    TableKeys keys = writes.keys();
    ScanPlan scan =
        ScanPlan.builder()
            .address(settings.address())
            .keyNames(keys.names())
            .attributes(keys.names())
            .consistent(true)
            .build();
    Patience patience =
        new Patience(
            "scan " + settings.address(),
            settings.pipeline().writeTimeoutMillis(),
            "write_timeout_ms");
    BulkWrite.run(
        settings.address().toString(),
        writes.sender(),
        settings.pipeline(),
        out -> {
          byte[] position = null;
          do {
            byte[] from = position;
            position =
                patience
                    .call(
                        () -> {
                          ItemPage page = scan.fetch(control.wire(), 0, 1, from);
                          while (page.nextItem()) {
                            out.accept(
                                writes.encoder().delete(ItemKey.read(page.json(), keys.names())));
                          }
                          return page;
                        })
                    .lastKey();
          } while (position != null);
        });
  }

  @Override
  public void close() {
    control.close();
  }
}
