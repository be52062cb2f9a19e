package io.cloudconnectors.dynamodb.source;

import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.source.Schemas;
import io.cloudconnectors.dynamodb.DynamoDbOptions;
import io.cloudconnectors.dynamodb.client.TableAddress;
import lombok.Builder;
import lombok.Value;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.jspecify.annotations.Nullable;

/** The source's options for one table. */
@Value
@Builder
class DynamoDbSourceSettings {
  TableAddress address;
  CatalogTable declared;
  @Nullable Integer pageSize;
  @Nullable Integer segments;
  boolean consistent;

  static DynamoDbSourceSettings from(JobOptions options) {
    TableAddress address = TableAddress.of(options, options.get(DynamoDbOptions.TABLE));
    Integer segments = positive(options, DynamoDbSourceFactory.PARALLEL_SCAN_THREADS);
    if (segments != null && segments > Segments.MOST) {
      throw options.invalid(
          "option parallel_scan_threads is "
              + segments
              + ", and DynamoDB's limit is "
              + Segments.MOST);
    }
    return builder()
        .address(address)
        .declared(Schemas.declared(DynamoDbOptions.PLUGIN, options, address.bareName()))
        .pageSize(positive(options, DynamoDbSourceFactory.SCAN_ITEM_LIMIT))
        .segments(segments)
        .consistent(options.get(DynamoDbSourceFactory.CONSISTENT_READ))
        .build();
  }

  private static @Nullable Integer positive(JobOptions options, Option<Integer> option) {
    return options.has(option) ? options.atLeast(option, 1) : null;
  }
}
