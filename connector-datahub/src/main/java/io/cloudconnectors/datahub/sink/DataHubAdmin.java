package io.cloudconnectors.datahub.sink;

import com.aliyun.datahub.client.common.ErrorCode;
import com.aliyun.datahub.client.model.ShardEntry;
import com.aliyun.datahub.client.model.ShardState;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.sink.RowSchema;
import io.cloudconnectors.core.sink.TableAdmin;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.datahub.client.Shard;
import io.cloudconnectors.datahub.client.TopicAddress;
import io.cloudconnectors.datahub.client.TopicClient;
import io.cloudconnectors.datahub.client.TopicDefinition;
import io.cloudconnectors.datahub.client.TopicField;
import io.cloudconnectors.datahub.codec.DataHubType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import lombok.RequiredArgsConstructor;

/** The save modes' calls to DataHub. */
@RequiredArgsConstructor
final class DataHubAdmin implements TableAdmin {
  static final String CANNOT_EMPTY =
      "data_save_mode = DROP_DATA cannot be honoured, since DataHub cannot empty a topic; use"
          + " APPEND_DATA, or add schema_save_mode = RECREATE_SCHEMA to replace the topic and lose"
          + " its subscriptions";

  private static final String RESERVED_NAME = "system_time";

  private final DataHubSinkSettings settings;
  private final TopicClient client;

  /**
   * It is never UNKNOWN, because records carry no field names, so none can be written without the
   * schema.
   */
  @Override
  public Presence presence() {
    return succeeds("describe", client::describe, ErrorCode.NO_SUCH_TOPIC)
        ? Presence.PRESENT
        : Presence.MISSING;
  }

  @Override
  public void create() {
    create(definition());
  }

  private void create(TopicDefinition definition) {
    succeeds(
        "create",
        () -> client.create(definition, settings.shardCount()),
        ErrorCode.TOPIC_ALREADY_EXIST,
        ErrorCode.RESOURCE_ALREADY_EXIST);
    succeeds(
        "create",
        () -> {
          if (client.shards().stream().anyMatch(shard -> shard.getState() == ShardState.OPENING)) {
            throw new ServiceFailure(ServiceFailure.Kind.TRANSIENT, "its shards are still opening");
          }
        },
        // An account that may not list shards leaves the waiting to its first puts.
        ErrorCode.NO_PERMISSION);
  }

  /** The topic that holds the rows. Fails if the service would not take its fields' names. */
  TopicDefinition definition() {
    List<TopicField> fields = new ArrayList<>();
    for (Field field : settings.rowType().fields()) {
      settings.zone().requireKnown(settings.topic().toString(), field);
      add(fields, field.name(), DataHubType.holding(field.type()));
    }
    if (settings.rowKindField() != null) {
      add(fields, settings.rowKindField(), DataHubType.STRING);
    }
    return new TopicDefinition(fields, settings.lifecycleDays(), false);
  }

  private void add(List<TopicField> fields, String name, DataHubType type) {
    if (!TopicAddress.isName(name)
        || name.equalsIgnoreCase(RESERVED_NAME)
        || fields.stream().anyMatch(field -> field.name().equalsIgnoreCase(name))) {
      throw ConnectorException.invalidJob(
          "Cannot give "
              + settings.topic()
              + " its fields: rename field "
              + Excerpt.quoted(name)
              + " upstream; a name is "
              + TopicAddress.NAME_RULE
              + ", is not system_time, and differs from the others by more than case");
    }
    fields.add(new TopicField(name.toLowerCase(Locale.ROOT), type, false));
  }

  /**
   * A dropped field stays in the topic and is null from now on. A renamed one is dropped, and
   * appended under its new name.
   */
  @Override
  public void follow(RowSchema before, boolean mayAdd) {
    TopicDefinition topic = client.withRetries("describe", client::describe);
    List<Field> fields = settings.rowType().fields();
    if (topic.isBlob()) {
      if (Math.min(before.fields().size(), fields.size()) == 1) {
        throw new BadValueException(
            "a lone field's values would be mixed with JSON objects; start the job afresh into a new topic");
      }
      return;
    }
    List<TopicField> missing = new ArrayList<>();
    for (Field field : fields) {
      int index = TopicField.indexOf(topic.fields(), field.name());
      if (index < 0) {
        settings.zone().requireKnown(settings.topic().toString(), field);
        add(missing, field.name(), DataHubType.holding(field.type()));
      } else if (!Objects.equals(field.type(), before.storedType(field.name()))
          && !topic.fields().get(index).type().holdsAll(field.type())) {
        throw new BadValueException(
            "the topic's field "
                + field.name()
                + " is "
                + topic.fields().get(index).type()
                + ", which DataHub cannot change to hold "
                + field.type()
                + "; start the job afresh into a new topic");
      }
    }
    if (mayAdd) {
      missing.forEach(this::append);
    }
  }

  /**
   * Another writer may append the same field at the same time, and the service's answer to the
   * later one is not documented.
   */
  private void append(TopicField field) {
    succeeds(
        "append the field " + field.name() + " to",
        () -> {
          try {
            client.append(field);
          } catch (ServiceFailure failure) {
            if (TopicField.indexOf(client.describe().fields(), field.name()) < 0) {
              throw failure;
            }
          }
        });
  }

  @Override
  public void recreate() {
    TopicDefinition definition = definition();
    // An account that may delete but not create finds out here, while the old topic still stands.
    create(definition);
    client.drop();
    create(definition);
  }

  @Override
  public boolean hasRows() {
    for (ShardEntry entry : client.withRetries("list the shards of", client::shards)) {
      Shard shard = new Shard(client, entry.getShardId());
      if (client.withRetries("read", shard::hasRecords)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void deleteRows(BulkWriter writer) {
    throw ConnectorException.invalidJob(CANNOT_EMPTY);
  }

  private interface Call {
    void make() throws IOException;
  }

  /** Returns false if the service refuses with one of the codes. */
  private boolean succeeds(String verb, Call call, String... codes) {
    return client.withRetries(verb, () -> succeeds(call, codes));
  }

  private static boolean succeeds(Call call, String... codes) throws IOException {
    try {
      call.make();
      return true;
    } catch (ServiceFailure failure) {
      if (failure.hasCode(codes)) {
        return false;
      }
      throw failure;
    }
  }

  @Override
  public void close() {
    client.close();
  }
}
