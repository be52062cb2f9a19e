package io.cloudconnectors.dynamodb.sink;

import io.cloudconnectors.core.Backoff;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.sink.Changelog;
import io.cloudconnectors.core.sink.RetryPolicy;
import io.cloudconnectors.core.sink.SinkSettings;
import io.cloudconnectors.core.sink.Upstream;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.dynamodb.DynamoDbOptions;
import io.cloudconnectors.dynamodb.client.TableAddress;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import lombok.Builder;
import lombok.Value;

/** The sink's options for one upstream table. */
@Value
@Builder
class DynamoDbSinkSettings implements Serializable {
  private static final long serialVersionUID = 1L;

  enum NullMode {
    NULL,
    SKIP
  }

  TableAddress address;
  List<Field> fields;

  /** For a table that is to be created or cannot be described; may be empty. */
  List<Field> keyColumns;

  int batchSize;
  RetryPolicy retries;
  NullMode nullMode;
  boolean ignoreDeletes;
  SinkSettings pipeline;

  static DynamoDbSinkSettings from(JobOptions options, Upstream upstream) {
    List<String> keyColumns =
        options.has(DynamoDbSinkFactory.KEY_COLUMNS)
            ? options.get(DynamoDbSinkFactory.KEY_COLUMNS)
            : upstream.primaryKey();
    return builder()
        .address(TableAddress.of(options, upstream.fillIn(options, DynamoDbOptions.TABLE)))
        .fields(upstream.fields())
        .keyColumns(keyColumns(options, upstream, keyColumns))
        .batchSize(
            Math.min(
                BatchWriteSender.MAX_ITEMS, options.atLeast(DynamoDbSinkFactory.BATCH_SIZE, 1)))
        .retries(
            new RetryPolicy(
                options.atLeast(DynamoDbSinkFactory.MAX_RETRIES, 0),
                DynamoDbSinkFactory.MAX_RETRIES.key(),
                new Backoff(
                    options.atLeast(DynamoDbSinkFactory.RETRY_BASE_DELAY_MS, 0),
                    options.atLeast(DynamoDbSinkFactory.RETRY_MAX_DELAY_MS, 0))))
        .nullMode(options.get(DynamoDbSinkFactory.NULL_MODE))
        .ignoreDeletes(options.get(Changelog.IGNORE_DELETES))
        .pipeline(SinkSettings.from(options))
        .build();
  }

  private static List<Field> keyColumns(JobOptions options, Upstream upstream, List<String> names) {
    // An upstream key that a transform has taken apart is no fault unless it comes to be needed.
    if (!options.has(DynamoDbSinkFactory.KEY_COLUMNS)
        && !Field.names(upstream.fields()).containsAll(names)) {
      return new ArrayList<>();
    }
    return upstream.indexesOf(names, options, DynamoDbSinkFactory.KEY_COLUMNS).stream()
        .map(upstream.fields()::get)
        .collect(Collectors.toList());
  }
}
