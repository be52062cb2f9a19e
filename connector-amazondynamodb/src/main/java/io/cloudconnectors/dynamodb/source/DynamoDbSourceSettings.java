package io.cloudconnectors.dynamodb.source;

import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.source.SourceOptions;
import io.cloudconnectors.dynamodb.DynamoDbOptions;
import io.cloudconnectors.dynamodb.client.Capacity;
import io.cloudconnectors.dynamodb.client.Selection;
import io.cloudconnectors.dynamodb.client.TableAddress;
import io.cloudconnectors.dynamodb.export.ExportOptions;
import io.cloudconnectors.dynamodb.stream.StreamOptions;
import io.cloudconnectors.dynamodb.stream.StreamTable;
import java.util.Arrays;
import lombok.Builder;
import lombok.Value;
import lombok.With;
import org.apache.seatunnel.api.configuration.Option;
import org.jspecify.annotations.Nullable;

/** The source's options for one table. */
@Value
@Builder
class DynamoDbSourceSettings {
  enum ReadMode {
    SNAPSHOT,
    STREAM,
    SNAPSHOT_AND_STREAM,
    EXPORT,
    EXPORT_AND_STREAM
  }

  enum StartMode {
    EARLIEST,
    LATEST
  }

  /** The options are kept for what can be settled only once the table is known. */
  JobOptions options;

  @With TableAddress address;
  Selection selection;
  Capacity capacity;
  int sampleSize;
  @Nullable Integer pageSize;
  @Nullable Integer segments;
  boolean consistent;

  /** It is null if the stream is not read. */
  StreamTable.@Nullable Start start;

  StreamOptions stream;

  /** It is null unless the items come from exports. */
  @Nullable ExportOptions exports;

  static DynamoDbSourceSettings from(JobOptions options) {
    ReadMode mode = options.get(DynamoDbSourceFactory.READ_MODE);
    ExportOptions exports =
        ExportOptions.from(options, mode == ReadMode.EXPORT || mode == ReadMode.EXPORT_AND_STREAM);
    TableAddress address =
        TableAddress.from(options, table(options, mode, exports), SourceOptions.retries(options));
    Integer segments = positive(options, DynamoDbSourceFactory.PARALLEL_SCAN_THREADS);
    if (segments != null && segments > Segments.MOST) {
      throw options.invalid(
          "option parallel_scan_threads is "
              + segments
              + ", and DynamoDB's limit is "
              + Segments.MOST);
    }
    StreamTable.Start start = start(options);
    refuseContradictions(options, mode != ReadMode.SNAPSHOT);
    if (exports != null) {
      refuseScanOptions(options);
    }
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
        .stream(StreamOptions.from(options, start != null))
        .exports(exports)
        .build();
  }

  /** An error in the job that shows only once the table is known. */
  ConnectorException invalid(String reason) {
    return options.invalid(reason);
  }

  private static void refuseContradictions(JobOptions options, boolean unfiltered) {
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
      if (unfiltered && options.has(narrowing)) {
        throw options.invalid(
            "option "
                + narrowing.key()
                + " needs read_mode = snapshot, since a stream or an export has every item");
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
    if (mode == ReadMode.SNAPSHOT || mode == ReadMode.EXPORT) {
      return null;
    }
    if (options.has(DynamoDbSourceFactory.CONSISTENT_READ)
        && !options.get(DynamoDbSourceFactory.CONSISTENT_READ)) {
      throw options.invalid(
          "read_mode = snapshot_and_stream could miss a write with consistent_read = false; remove that option");
    }
    return StreamTable.Start.SNAPSHOT;
  }

  /** An export names its table itself. That of a folder is known only once it has been read. */
  private static String table(JobOptions options, ReadMode mode, @Nullable ExportOptions exports) {
    if (exports == null || options.has(DynamoDbOptions.TABLE)) {
      return options.get(DynamoDbOptions.TABLE);
    }
    String arn = exports.tableArn();
    return arn != null
        ? arn
        : mode == ReadMode.EXPORT && exports.bucket() == null
            ? "export"
            : options.get(DynamoDbOptions.TABLE);
  }

  private static void refuseScanOptions(JobOptions options) {
    for (Option<?> option :
        Arrays.asList(
            DynamoDbSourceFactory.SCAN_ITEM_LIMIT, DynamoDbSourceFactory.PARALLEL_SCAN_THREADS)) {
      if (options.has(option)) {
        throw options.invalid("option " + option.key() + " is for a scan, and not for an export");
      }
    }
  }

  private static @Nullable Integer positive(JobOptions options, Option<Integer> option) {
    return options.has(option) ? options.atLeast(option, 1) : null;
  }
}
