package io.cloudconnectors.core.sink.runtime;

import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.report.Figures;
import io.cloudconnectors.core.report.Tally;
import io.cloudconnectors.core.sink.Batch;
import io.cloudconnectors.core.sink.BatchLimits;
import io.cloudconnectors.core.sink.Entry;
import io.cloudconnectors.core.sink.Rehearsal;
import io.cloudconnectors.core.sink.Sender;
import io.cloudconnectors.core.sink.SessionState;
import io.cloudconnectors.core.sink.SinkMode;
import io.cloudconnectors.core.sink.SinkSession;
import io.cloudconnectors.core.sink.SinkSettings;
import io.cloudconnectors.core.sink.SinkTable;
import io.cloudconnectors.core.sink.TableAdmin;
import java.util.ArrayList;
import java.util.List;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/**
 * Stands in for a table that the job is not to change: it encodes rows, and adds up what they would
 * cost.
 */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
final class DryRun implements Sender {
  private static final BatchLimits LIMITS =
      BatchLimits.builder().entries(1000).bytes(1 << 20).runs(true).build();

  /** Whether the save modes would create the table. */
  private final boolean missing;

  /** Whether they would drop it first. */
  private final boolean recreated;

  private final SinkTable table;
  private final SinkSettings settings;
  private final Rehearsal rehearsal;

  static DryRun of(SinkTable table, SinkSettings settings) {
    boolean missing;
    try (TableAdmin admin = table.administer()) {
      missing = settings.mayCreate() && admin.presence() == TableAdmin.Presence.MISSING;
    }
    boolean recreated = !missing && settings.recreates();
    return new DryRun(missing, recreated, table, settings, table.rehearse(missing || recreated));
  }

  SinkSession session() {
    return new SinkSession(
        settings.mode() == SinkMode.DRY_RUN ? this::cost : rehearsal.encoder(),
        rehearsal.changelog(),
        this,
        SessionState.NONE,
        rehearsal.keyFields(),
        () -> {});
  }

  private Entry cost(SeaTunnelRow row) {
    Entry entry = rehearsal.encoder().encode(row);
    try {
      return new Entry(entry.key(), entry.bytes(), rehearsal.cost().applyAsInt(entry), false);
    } catch (BadValueException e) {
      throw ConnectorException.badRow("write to " + table.name(), String.valueOf(entry.key()), e);
    }
  }

  @Override
  public BatchLimits limits() {
    return LIMITS;
  }

  @Override
  public void send(Batch batch) {
    batch.allStored();
    batch.forecast(batch.entries().stream().mapToLong(Entry::mutations).sum());
  }

  /** The lines that say what the job would do, given the tally of all its tasks. */
  List<String> forecast(Tally tally) {

    long cost = tally.get(Tally.Count.FORECAST_COST);
    double atCapacity = cost / rehearsal.costPerSecond();
    double atRowLimit = tally.get(Tally.Count.ROWS) / settings.maxRowsPerSecond();
    List<String> lines = new ArrayList<>();
    lines.add("Nothing was changed. The job would " + changes() + ".");
    lines.add(
        "It would take "
            + (rehearsal.costUnit().isEmpty()
                ? ""
                : Figures.count(cost, rehearsal.costUnit()) + ", and ")
            + "at least "
            + Figures.time(Math.max(atCapacity, atRowLimit))
            + " at "
            + (atRowLimit > atCapacity ? "max_rows_per_second" : rehearsal.capacity())
            + ".");
    if (tally.get(Tally.Count.BAD_ROWS) > 0) {
      lines.add(
          settings.badRows().records()
              ? "The bad rows would become dead letters, up to max_bad_rows in each task."
              : "It would fail at its first bad row; see on_bad_row.");
    }
    return lines;
  }

  private String changes() {
    if (missing || recreated) {
      return (recreated
              ? "drop the table with all its rows, and create it anew with "
              : "create the table with ")
          + rehearsal.additions();
    }
    return (settings.dataMode() == SinkSettings.DataMode.DROP_DATA
            ? "remove all the table's rows"
            : "keep the table and its rows")
        + (rehearsal.additions().isEmpty() ? "" : ", and add " + rehearsal.additions());
  }
}
