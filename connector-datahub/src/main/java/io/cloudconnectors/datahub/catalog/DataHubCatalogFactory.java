package io.cloudconnectors.datahub.catalog;

import io.cloudconnectors.core.catalog.PipelineCatalogFactory;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.source.SourceOptions;
import io.cloudconnectors.datahub.DataHubOptions;
import io.cloudconnectors.datahub.client.TopicAddress;
import io.cloudconnectors.datahub.client.TopicClient;
import io.cloudconnectors.datahub.sink.DataHubSinkFactory;
import io.cloudconnectors.datahub.source.DataHubSourceFactory;

/** Lists, describes, creates and drops a project's topics. */
public final class DataHubCatalogFactory extends PipelineCatalogFactory {
  public DataHubCatalogFactory() {
    super(DataHubOptions.ALL, new DataHubSourceFactory(), new DataHubSinkFactory());
  }

  @Override
  protected void drop(JobOptions options, String table) {
    try (TopicClient client =
        TopicAddress.from(options, table, SourceOptions.retries(options)).open()) {
      client.drop();
    }
  }
}
