package io.cloudconnectors.core.sink;

import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.report.BadRowPolicy;
import java.io.Serializable;
import java.util.concurrent.TimeUnit;
import lombok.Builder;
import lombok.Value;
import org.jspecify.annotations.Nullable;

/** The values of {@link SinkOptions}. */
@Value
@Builder(toBuilder = true)
public class SinkSettings implements Serializable {
  private static final long serialVersionUID = 1L;

  /** SeaTunnel's modes, declared here because some versions lack some. */
  public enum SchemaMode {
    CREATE_SCHEMA_WHEN_NOT_EXIST,
    RECREATE_SCHEMA,
    ERROR_WHEN_SCHEMA_NOT_EXIST,
    IGNORE
  }

  /** SeaTunnel's modes, less the one that runs SQL. */
  public enum DataMode {
    APPEND_DATA,
    DROP_DATA,
    ERROR_WHEN_DATA_EXISTS
  }

  /** The values of {@code on_schema_change}. */
  public enum OnSchemaChange {
    FOLLOW,
    FAIL
  }

  /** Keeps sums of times far from overflow. */
  private static final long LONGEST_MILLIS = TimeUnit.DAYS.toMillis(3650);

  SinkMode mode;
  long flushIntervalMillis;
  int maxInFlightRequests;
  long maxBufferedBytes;
  int replicas;
  SchemaMode schemaMode;
  DataMode dataMode;
  OnSchemaChange onSchemaChange;
  double maxRowsPerSecond;
  BadRowPolicy badRows;

  /** This is the value in the sink's block, for engines that do not tell a writer. */
  @Nullable Integer parallelism;

  /** Whether the job may create a table, or add to one. */
  public boolean mayCreate() {
    return schemaMode == SchemaMode.CREATE_SCHEMA_WHEN_NOT_EXIST
        || schemaMode == SchemaMode.RECREATE_SCHEMA;
  }

  /** Jobs for SeaTunnel's Bigtable sink name RECREATE_SCHEMA on tables that they mean to keep. */
  public boolean recreates() {
    return schemaMode == SchemaMode.RECREATE_SCHEMA && dataMode == DataMode.DROP_DATA;
  }

  public static SinkSettings from(JobOptions options) {
    SinkMode mode = options.get(SinkOptions.SINK_MODE);
    DataMode dataMode = options.get(SinkOptions.DATA_SAVE_MODE);
    return builder()
        .mode(mode)
        .flushIntervalMillis(
            Math.min(LONGEST_MILLIS, options.atLeast(SinkOptions.FLUSH_INTERVAL_MS, 0)))
        .maxInFlightRequests(options.atLeast(SinkOptions.MAX_IN_FLIGHT_REQUESTS, 1))
        .maxBufferedBytes(options.atLeast(SinkOptions.MAX_BUFFERED_BYTES, 1))
        .replicas(options.atLeast(SinkOptions.MULTI_TABLE_SINK_REPLICA, 1))
        .schemaMode(options.get(SinkOptions.SCHEMA_SAVE_MODE))

        // A comparison is about the rows that the table has, whatever the load was to do with
        // earlier ones.
        .dataMode(mode.compares() ? DataMode.APPEND_DATA : dataMode)
        .onSchemaChange(options.get(SinkOptions.ON_SCHEMA_CHANGE))
        .maxRowsPerSecond(options.rate(SinkOptions.MAX_ROWS_PER_SECOND))
        .badRows(BadRowPolicy.from(options))
        .parallelism(options.find(SinkOptions.PARALLELISM))
        .build();
  }
}
