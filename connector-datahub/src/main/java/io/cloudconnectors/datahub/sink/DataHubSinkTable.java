package io.cloudconnectors.datahub.sink;

import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.sink.SessionState;
import io.cloudconnectors.core.sink.SinkSession;
import io.cloudconnectors.core.sink.SinkTable;
import io.cloudconnectors.core.sink.TableAdmin;
import io.cloudconnectors.core.sink.Upstream;
import io.cloudconnectors.datahub.client.TopicClient;
import io.cloudconnectors.datahub.client.TopicDefinition;
import java.util.List;
import lombok.RequiredArgsConstructor;

/** Where one upstream table's rows go in DataHub. */
@RequiredArgsConstructor
final class DataHubSinkTable implements SinkTable {
  private static final long serialVersionUID = 1L;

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
}
