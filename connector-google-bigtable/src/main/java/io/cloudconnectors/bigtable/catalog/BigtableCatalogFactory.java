package io.cloudconnectors.bigtable.catalog;

import io.cloudconnectors.bigtable.BigtableOptions;
import io.cloudconnectors.bigtable.client.TableAddress;
import io.cloudconnectors.bigtable.client.TableClient;
import io.cloudconnectors.bigtable.sink.BigtableSinkFactory;
import io.cloudconnectors.bigtable.source.BigtableSourceFactory;
import io.cloudconnectors.core.catalog.PipelineCatalogFactory;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.source.SourceOptions;

/** Lists, describes, creates and drops an instance's tables. */
public final class BigtableCatalogFactory extends PipelineCatalogFactory {
  public BigtableCatalogFactory() {
    super(BigtableOptions.CONNECTION, new BigtableSourceFactory(), new BigtableSinkFactory());
  }

  @Override
  protected void drop(JobOptions options, String table) {
    try (TableClient client =
        TableAddress.from(options, table, SourceOptions.retries(options)).open()) {
      client.drop();
    }
  }
}
