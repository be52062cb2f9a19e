package io.cloudconnectors.dynamodb.sink;

import io.cloudconnectors.core.sink.Changelog;
import io.cloudconnectors.core.sink.SinkSession;
import io.cloudconnectors.core.sink.SinkTable;
import io.cloudconnectors.core.sink.TableAdmin;
import io.cloudconnectors.dynamodb.client.TableControl;
import lombok.RequiredArgsConstructor;

/** Where one upstream table's rows go in DynamoDB. */
@RequiredArgsConstructor
final class DynamoDbSinkTable implements SinkTable {
  private static final long serialVersionUID = 1L;

  private final DynamoDbSinkSettings settings;

  @Override
  public String name() {
    return settings.address().toString();
  }

  @Override
  public TableAdmin administer() {
    return new DynamoDbAdmin(settings, new TableControl(settings.address()));
  }

  @Override
  public SinkSession open() {
    TableControl control = new TableControl(settings.address());
    try {
      TableKeys keys = TableKeys.of(control.describe(), settings);
      ItemEncoder encoder = new ItemEncoder(settings, keys);
      return new SinkSession(
          new Changelog(encoder, settings.ignoreDeletes()),
          new BatchWriteSender(control.wire(), settings, keys),
          encoder.keyFields(),
          control::close);
    } catch (RuntimeException e) {
      control.close();
      throw e;
    }
  }
}
