package io.cloudconnectors.dynamodb.sink;

import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.sink.Rehearsal;
import io.cloudconnectors.core.sink.SessionState;
import io.cloudconnectors.core.sink.SinkSession;
import io.cloudconnectors.core.sink.SinkTable;
import io.cloudconnectors.core.sink.TableAdmin;
import io.cloudconnectors.core.sink.Upstream;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.verify.KeyScan;
import io.cloudconnectors.core.verify.Lookup;
import io.cloudconnectors.core.verify.VerifiableTable;
import io.cloudconnectors.dynamodb.client.TableClient;
import io.cloudconnectors.dynamodb.client.TableDefinition;
import io.cloudconnectors.dynamodb.source.StoredKeys;
import java.util.List;
import lombok.RequiredArgsConstructor;

/** Where one upstream table's rows go in DynamoDB. */
@RequiredArgsConstructor
final class DynamoDbSinkTable implements VerifiableTable {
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
          changelog(),
          writes.sender(),
          SessionState.NONE,
          writes.keyFields(),
          client::close);
    } catch (RuntimeException e) {
      client.close();
      throw e;
    }
  }

  private SinkSession.ChangelogMode changelog() {
    return settings.ignoreDeletes()
        ? SinkSession.ChangelogMode.UPSERT_ONLY
        : SinkSession.ChangelogMode.APPLY;
  }

  @Override
  public Rehearsal rehearse(boolean asNew) {
    try (TableClient client = settings.address().open()) {
      TableDefinition definition =
          asNew
              ? new TableDefinition(
                  TableAdmin.Presence.PRESENT, new DynamoDbAdmin(settings, client).planned())
              : client.describe();
      TableWrites writes = new TableWrites(settings, client, definition);
      return new WriteCosts(definition.table(), writes.keys().names())
          .describe(Rehearsal.builder(), writes.sender().unitsPerSecond())
          .encoder(writes.encoder())
          .changelog(changelog())
          .keyFields(writes.keyFields())
          .additions(
              asNew
                  ? "the key " + writes.keys().names() + ", " + settings.newTable().described()
                  : "")
          .build();
    }
  }

  @Override
  public Lookup openLookup() {
    TableClient client = settings.address().open();
    try {
      TableDefinition definition = client.describe();
      return new ItemLookup(
          client,
          settings.address().table(),
          keyNames(definition),
          settings.capacity().readUnits(definition.table(), null));
    } catch (RuntimeException e) {
      client.close();
      throw e;
    }
  }

  @Override
  public KeyScan storedKeys() {
    try (TableClient client = settings.address().open()) {
      TableDefinition definition = client.describe();
      return StoredKeys.of(
          settings.address(), keyNames(definition), definition.table(), settings.capacity());
    }
  }

  private List<String> keyNames(TableDefinition definition) {
    return TableKeys.of(definition, settings.spelledFor(definition)).names();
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
