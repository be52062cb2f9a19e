package io.cloudconnectors.datahub.sink;

import com.aliyun.datahub.client.common.ErrorCode;
import com.aliyun.datahub.client.model.ShardState;
import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.sink.Rehearsal;
import io.cloudconnectors.core.sink.SessionState;
import io.cloudconnectors.core.sink.SinkSession;
import io.cloudconnectors.core.sink.SinkTable;
import io.cloudconnectors.core.sink.TableAdmin;
import io.cloudconnectors.core.sink.Upstream;
import io.cloudconnectors.datahub.client.TopicClient;
import io.cloudconnectors.datahub.client.TopicDefinition;
import io.cloudconnectors.datahub.client.TopicField;
import java.io.IOException;
import java.util.List;
import lombok.RequiredArgsConstructor;

/** Where one upstream table's rows go in DataHub. */
@RequiredArgsConstructor
final class DataHubSinkTable implements SinkTable {
  private static final long serialVersionUID = 1L;
  private static final int SHARD_BYTES_PER_SECOND = 5 << 20;

  private final DataHubSinkSettings settings;

  @Override
  public String name() {
    return settings.topic().toString();
  }

  @Override
  public RetryPolicy retries() {
    return settings.topic().retries();
  }

  @Override
  public TableAdmin administer() {
    return new DataHubAdmin(settings, settings.topic().open());
  }

  @Override
  public SinkTable replanned(JobOptions options, Upstream upstream) {
    return new DataHubSinkTable(DataHubSinkSettings.from(options, upstream, settings.topic()));
  }

  @Override
  public List<Integer> keyFieldsIfRecreated() {
    return settings.keyFields();
  }

  @Override
  public SinkSession open() {
    TopicClient client = settings.topic().open();
    try {
      TopicDefinition definition = client.withRetries("describe", client::describe);
      RecordEncoder encoder = new RecordEncoder(settings, definition);
      PutSender sender = PutSender.of(client, definition, settings);
      return new SinkSession(
          encoder,
          SinkSession.ChangelogMode.RECORD,
          sender,
          settings.keyFields().isEmpty() ? SessionState.NONE : sender.state(),
          settings.keyFields(),
          client::close);
    } catch (RuntimeException e) {
      client.close();
      throw e;
    }
  }

  @Override
  public Rehearsal rehearse(boolean asNew) {
    try (TopicClient client = settings.topic().open()) {
      TopicDefinition definition =
          asNew
              ? new DataHubAdmin(settings, client).definition()
              : client.withRetries("describe", client::describe);
      int shards =
          asNew
              ? settings.shardCount()
              : client.withRetries("list the shards of", () -> activeShards(client));
      return Rehearsal.builder()
          .encoder(new RecordEncoder(settings, definition))
          .changelog(SinkSession.ChangelogMode.RECORD)
          .keyFields(settings.keyFields())
          .additions(
              asNew
                  ? shards + " shards and the fields " + TopicField.names(definition.fields())
                  : "")
          .cost(entry -> entry.bytes().length)
          .costUnit("")
          .costPerSecond((double) SHARD_BYTES_PER_SECOND * Math.max(1, shards))
          .capacity(
              "5 MB a second for "
                  + (shards == 0
                      ? "one shard, since the account may not list them"
                      : "each of its " + shards + " shards"))
          .build();
    }
  }

  private static int activeShards(TopicClient client) throws IOException {
    try {
      return (int)
          client.shards().stream().filter(shard -> shard.getState() == ShardState.ACTIVE).count();
    } catch (ServiceFailure failure) {
      if (failure.hasCode(ErrorCode.NO_PERMISSION)) {
        return 0;
      }
      throw failure;
    }
  }
}
