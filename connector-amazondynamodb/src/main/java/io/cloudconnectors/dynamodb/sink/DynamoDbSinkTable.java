package io.cloudconnectors.dynamodb.sink;

import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.sink.SessionState;
import io.cloudconnectors.core.sink.SinkSession;
import io.cloudconnectors.core.sink.SinkTable;
import io.cloudconnectors.core.sink.TableAdmin;
import io.cloudconnectors.core.sink.Upstream;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.dynamodb.client.TableClient;
import java.util.List;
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
  public RetryPolicy retries() {
    return settings.address().retries();
  }

  @Override
  public TableAdmin administer() {
    return new DynamoDbAdmin(settings, settings.address().open());
  }

  @Override
  public SinkTable replanned(JobOptions options, Upstream upstream) {
    return new DynamoDbSinkTable(DynamoDbSinkSettings.from(options, upstream, settings.address()));
  }

  @Override
  public SinkSession open() {
    TableClient client = settings.address().open();
    try {
      TableWrites writes = new TableWrites(settings, client);
      return new SinkSession(
          writes.encoder(),
          settings.ignoreDeletes()
              ? SinkSession.ChangelogMode.UPSERT_ONLY
              : SinkSession.ChangelogMode.APPLY,
          writes.sender(),
          SessionState.NONE,
          writes.keyFields(),
          client::close);
    } catch (RuntimeException e) {
      client.close();
      throw e;
    }
  }

  /** Without declared keys, the new table takes those of the old one. */
  @Override
  public List<Integer> keyFieldsIfRecreated() {
    if (!settings.keyColumns().isEmpty()) {
      return settings.attributes().sourcesOf(Field.names(settings.keyColumns()));
    }
    try (TableClient client = settings.address().open()) {
      return new TableWrites(settings, client).keyFields();
    }
  }

  @Override
  public boolean limitsCapacity() {
    return settings.capacity().isLimited();
  }
}
