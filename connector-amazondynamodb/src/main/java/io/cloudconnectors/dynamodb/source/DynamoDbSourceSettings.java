package io.cloudconnectors.dynamodb.source;

import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.source.SourceOptions;
import io.cloudconnectors.dynamodb.DynamoDbOptions;
import io.cloudconnectors.dynamodb.client.Capacity;
import io.cloudconnectors.dynamodb.client.Selection;
import io.cloudconnectors.dynamodb.client.TableAddress;
import io.cloudconnectors.dynamodb.stream.StreamTable;
import java.time.Duration;
import java.util.Arrays;
import lombok.Builder;
import lombok.Value;
import org.apache.seatunnel.api.configuration.Option;
import org.jspecify.annotations.Nullable;

/** The source's options for one table. */
@Value
@Builder
class DynamoDbSourceSettings {
  enum ReadMode {
    SNAPSHOT,
    STREAM,
    SNAPSHOT_AND_STREAM
  }

  enum StartMode {
    EARLIEST,
    LATEST
  }

  /** The options are kept for what can be settled only once the table is known. */
  JobOptions options;

  TableAddress address;
  Selection selection;
  Capacity capacity;
  int sampleSize;
  @Nullable Integer pageSize;
  @Nullable Integer segments;
  boolean consistent;

  /** It is null if the stream is not read. */
  StreamTable.@Nullable Start start;

  Duration pollInterval;

  static DynamoDbSourceSettings from(JobOptions options) {
    TableAddress address =
        TableAddress.from(
            options, options.get(DynamoDbOptions.TABLE), SourceOptions.retries(options));
    Integer segments = positive(options, DynamoDbSourceFactory.PARALLEL_SCAN_THREADS);
    if (segments != null && segments > Segments.MOST) {
      throw options.invalid(
          "option parallel_scan_threads is "
              + segments
              + ", and DynamoDB's limit is "
              + Segments.MOST);
    }
    StreamTable.Start start = start(options);
    refuseContradictions(options, start != null);
    return builder()
        .address(address)
        .options(options)
        .selection(Expressions.from(options))
        .capacity(Capacity.from(options))
        .sampleSize(options.atLeast(DynamoDbSourceFactory.INFER_SAMPLE_SIZE, 1))
        .pageSize(positive(options, DynamoDbSourceFactory.SCAN_ITEM_LIMIT))
        .segments(segments)
        .consistent(
            options.get(DynamoDbSourceFactory.CONSISTENT_READ)
                || start == StreamTable.Start.SNAPSHOT)
        .start(start)
        .pollInterval(pollInterval(options, start != null))
        .build();
  }

  /** An error in the job that shows only once the table is known. */
  ConnectorException invalid(String reason) {
    return options.invalid(reason);
  }

  private static void refuseContradictions(JobOptions options, boolean streams) {
    options.requireAtMostOne(SourceOptions.SCHEMA, DynamoDbSourceFactory.INFER_SAMPLE_SIZE);
    options.requireAtMostOne(
        DynamoDbSourceFactory.ITEM_COLUMN, DynamoDbSourceFactory.INFER_SAMPLE_SIZE);
    options.requireAtMostOne(
        DynamoDbSourceFactory.ITEM_COLUMN, DynamoDbSourceFactory.EXTRA_ATTRIBUTES_COLUMN);
    options.requireAtMostOne(
        DynamoDbSourceFactory.KEY_CONDITION_EXPRESSION,
        DynamoDbSourceFactory.PARALLEL_SCAN_THREADS);
    for (Option<String> narrowing :
        Arrays.asList(
            DynamoDbSourceFactory.INDEX,
            DynamoDbSourceFactory.KEY_CONDITION_EXPRESSION,
            DynamoDbSourceFactory.FILTER_EXPRESSION)) {
      if (streams && options.has(narrowing)) {
        throw options.invalid(
            "option "
                + narrowing.key()
                + " needs read_mode = snapshot, since a stream has the changes of every item");
      }
    }
  }

  private static StreamTable.@Nullable Start start(JobOptions options) {
    ReadMode mode = options.get(DynamoDbSourceFactory.READ_MODE);
    if (mode == ReadMode.STREAM) {
      return options.get(DynamoDbSourceFactory.START_MODE) == StartMode.LATEST
          ? StreamTable.Start.LATEST
          : StreamTable.Start.EARLIEST;
    }
    if (options.has(DynamoDbSourceFactory.START_MODE)) {
      throw options.invalid("option start_mode needs read_mode = stream");
    }
    if (mode == ReadMode.SNAPSHOT) {
      return null;
    }
    if (options.has(DynamoDbSourceFactory.CONSISTENT_READ)
        && !options.get(DynamoDbSourceFactory.CONSISTENT_READ)) {
      throw options.invalid(
          "read_mode = snapshot_and_stream could miss a write with consistent_read = false; remove that option");
    }
    return StreamTable.Start.SNAPSHOT;
  }

  /** An iterator expires after 15 minutes. */
  private static Duration pollInterval(JobOptions options, boolean streams) {
    if (!streams && options.has(DynamoDbSourceFactory.POLL_INTERVAL_MS)) {
      throw options.invalid("option poll_interval_ms needs a read_mode that reads the stream");
    }
    Duration interval =
        Duration.ofMillis(options.atLeast(DynamoDbSourceFactory.POLL_INTERVAL_MS, 0));
    if (interval.compareTo(Duration.ofMinutes(10)) > 0) {
      throw options.invalid("option poll_interval_ms must be at most 600000");
    }
    return interval;
  }

  private static @Nullable Integer positive(JobOptions options, Option<Integer> option) {
    return options.has(option) ? options.atLeast(option, 1) : null;
  }
}
