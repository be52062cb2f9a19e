package io.cloudconnectors.dynamodb.catalog;

import io.cloudconnectors.core.catalog.PipelineCatalogFactory;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.source.SourceOptions;
import io.cloudconnectors.dynamodb.DynamoDbOptions;
import io.cloudconnectors.dynamodb.client.TableAddress;
import io.cloudconnectors.dynamodb.client.TableClient;
import io.cloudconnectors.dynamodb.sink.DynamoDbSinkFactory;
import io.cloudconnectors.dynamodb.source.DynamoDbSourceFactory;

/** Lists, describes, creates and drops a region's tables. */
public final class DynamoDbCatalogFactory extends PipelineCatalogFactory {
  public DynamoDbCatalogFactory() {
    super(DynamoDbOptions.CONNECTION, new DynamoDbSourceFactory(), new DynamoDbSinkFactory());
  }

  @Override
  protected void drop(JobOptions options, String table) {
    try (TableClient client =
        TableAddress.from(options, table, SourceOptions.retries(options)).open()) {
      client.drop();
    }
  }
}
