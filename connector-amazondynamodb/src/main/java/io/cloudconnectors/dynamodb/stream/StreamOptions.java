package io.cloudconnectors.dynamodb.stream;

import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.option.OptionBuilders;
import io.cloudconnectors.core.source.Schemas;
import io.cloudconnectors.core.value.RowWidth;
import java.io.Serializable;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import lombok.Value;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.configuration.Options;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.catalog.Column;
import org.apache.seatunnel.api.table.type.BasicType;
import org.apache.seatunnel.api.table.type.LocalTimeType;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/** The options of a job that reads a stream, and their values. */
@Value
@SuppressWarnings("serial") // Its collections are the JDK's, which are serializable.
public class StreamOptions implements Serializable {
  private static final long serialVersionUID = 1L;

  private static final Option<Integer> POLL_INTERVAL_MS =
      Options.key("poll_interval_ms")
          .intType()
          .defaultValue(250)
          .withDescription(
              "The least time between two calls for a shard that has been caught up with.");
  private static final Option<Boolean> IGNORE_TTL_DELETES =
      Options.key("ignore_ttl_deletes")
          .booleanType()
          .defaultValue(false)
          .withDescription("Leave out the deletes of items whose TTL has ended.");
  private static final Option<String> CHANGE_TIME_COLUMN =
      OptionBuilders.text("change_time_column", "A column for the time of each change.");
  private static final Option<String> SEQUENCE_NUMBER_COLUMN =
      OptionBuilders.text(
          "sequence_number_column", "A column for the sequence number of each change.");
  private static final Option<String> TTL_DELETE_COLUMN =
      OptionBuilders.text(
          "ttl_delete_column", "A column that says whether a TTL caused the change.");
  public static final List<Option<?>> ALL =
      OptionBuilders.group(
          POLL_INTERVAL_MS,
          IGNORE_TTL_DELETES,
          CHANGE_TIME_COLUMN,
          SEQUENCE_NUMBER_COLUMN,
          TTL_DELETE_COLUMN);

  /** What a record says of its change. */
  enum Fact {
    TIME,
    SEQUENCE_NUMBER,
    TTL
  }

  Duration pollInterval;
  boolean ignoreTtlDeletes;

  /** The names of the columns that follow the item's, in their order. */
  Map<Fact, String> columns;

  public static StreamOptions from(JobOptions options, boolean streams) {
    for (Option<?> option : ALL) {
      if (!streams && options.has(option)) {
        throw options.invalid(
            "option " + option.key() + " needs a read_mode that reads the stream");
      }
    }
    // An iterator expires after 15 minutes.
    Duration interval = Duration.ofMillis(options.atLeast(POLL_INTERVAL_MS, 0));
    if (interval.compareTo(Duration.ofMinutes(10)) > 0) {
      throw options.invalid("option poll_interval_ms must be at most 600000");
    }
    Map<Fact, String> columns = new EnumMap<>(Fact.class);
    columns.compute(Fact.TIME, (fact, none) -> options.find(CHANGE_TIME_COLUMN));
    columns.compute(Fact.SEQUENCE_NUMBER, (fact, none) -> options.find(SEQUENCE_NUMBER_COLUMN));
    columns.compute(Fact.TTL, (fact, none) -> options.find(TTL_DELETE_COLUMN));
    return new StreamOptions(interval, options.get(IGNORE_TTL_DELETES), columns);
  }

  /** The table with the columns. */
  CatalogTable appendedTo(CatalogTable table) {
    List<Column> all = new ArrayList<>(table.getTableSchema().getColumns());
    columns.forEach((fact, name) -> {
      if (all.stream().anyMatch(column -> column.getName().equals(name))) {
        throw ConnectorException.invalidJob(
            "The rows have a field "
                + Excerpt.quoted(name)
                + " already; give the column of the change another name");
      }
      all.add(
          Schemas.column(
              name,
              fact == Fact.TIME
                  ? LocalTimeType.LOCAL_DATE_TIME_TYPE
                  : fact == Fact.TTL ? BasicType.BOOLEAN_TYPE : BasicType.STRING_TYPE));
    });
    return Schemas.withColumns(table, all);
  }

  /** The row with the columns' values. The time is in seconds of the epoch. */
  SeaTunnelRow appendedTo(SeaTunnelRow row, long time, String sequence, boolean ttl) {
    SeaTunnelRow wide = RowWidth.withWidth(row, row.getArity() + columns.size());
    int index = row.getArity();
    for (Fact fact : columns.keySet()) {
      wide.setField(
          index++,
          fact == Fact.TIME
              ? LocalDateTime.ofEpochSecond(time, 0, ZoneOffset.UTC)
              : fact == Fact.TTL ? Boolean.valueOf(ttl) : sequence);
    }
    return wide;
  }
}
