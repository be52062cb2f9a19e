package io.cloudconnectors.core.report;

import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.state.StateFormat;
import io.cloudconnectors.core.state.StateInput;
import io.cloudconnectors.core.state.StateOutput;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import lombok.Value;

/**
 * What some tasks of a job have done with one table. The tallies of several add up. Thread-safe.
 */
@SuppressWarnings({
  "serial",
  "EnumOrdinal"
}) // Its collections are serializable, and no ordinal is stored.
public final class Tally implements Serializable {
  private static final long serialVersionUID = 1L;
  public static final StateFormat<Tally> FORMAT =
      new StateFormat<>((out, tally) -> tally.write(out), Tally::read);
  private static final int MOST_KINDS = 100;
  private static final int MOST_EXAMPLE_CHARS = 1000;

  /** Checkpoints keep these by their names. */
  public enum Count {
    ROWS,
    BYTES,
    THROTTLES,
    /** Thousandths of the service's capacity units. */
    MILLI_UNITS,
    BAD_ROWS,
    SKIPPED_ROWS,
    /** What a dry run finds that the rows would take of the table's capacity. */
    FORECAST_COST,
    TASKS,
    /** The tasks that were stopped before their input had ended. */
    UNFINISHED_TASKS,
    /** The rest are those of a comparison. This one counts the distinct keys of each task. */
    KEYS,
    MISSING,
    DIFFERENT,
    /** Keys that differ, and whose stored row takes precedence over the job's. */
    OUTRANKED,
    /** The keys that the table has. */
    PRESENT,
    /** The sum of their hashes. */
    PRESENT_HASHES,
    REPAIRED_ROWS
  }

  /** The bad rows that are bad in one way. */
  @Value
  public static class BadRows implements Serializable {
    private static final long serialVersionUID = 1L;

    long count;
    String example;
  }

  private final long[] counts = new long[Count.values().length];
  private final Set<String> deadLetters = new TreeSet<>();
  private final Set<String> reports = new TreeSet<>();
  private final Map<String, BadRows> kinds = new LinkedHashMap<>();

  /** Both are in milliseconds since 1970. */
  private long startedAt = System.currentTimeMillis();

  private long endedAt;

  public synchronized void add(Count count, long amount) {
    counts[count.ordinal()] += amount;
  }

  public void addUnits(double units) {
    add(Count.MILLI_UNITS, Math.round(units * 1000));
  }

  public synchronized long get(Count count) {
    return counts[count.ordinal()];
  }

  /** Counts a bad row that is in this file. */
  public synchronized void recorded(String file) {
    add(Count.BAD_ROWS, 1);
    deadLetters.add(file);
  }

  /** Counts a bad row that is in no file, among those of its kind. */
  public synchronized void passedOver(ConnectorException badRow) {
    add(Count.BAD_ROWS, 1);
    String reason = badRow.reason();
    addKind(
        badRow.kind(),
        new BadRows(1, reason.substring(0, Math.min(reason.length(), MOST_EXAMPLE_CHARS))));
  }

  private void addKind(String kind, BadRows more) {
    kinds.merge(
        kinds.size() < MOST_KINDS || kinds.containsKey(kind) ? kind : "",
        more,
        (known, added) -> new BadRows(known.count + added.count, known.example));
  }

  public synchronized void reportedIn(String file) {
    reports.add(file);
  }

  public synchronized List<String> deadLetters() {
    return new ArrayList<>(deadLetters);
  }

  public synchronized List<String> reports() {
    return new ArrayList<>(reports);
  }

  public synchronized List<BadRows> kinds() {
    return new ArrayList<>(kinds.values());
  }

  public synchronized double seconds() {
    return Math.max(1, endedAt - startedAt) / 1e3;
  }

  /** A copy that counts as the whole work of one task. */
  public Tally ofEndedTask(boolean finished) {
    Tally ended = copy();
    ended.endedAt = System.currentTimeMillis();
    ended.add(Count.TASKS, 1);
    ended.add(Count.UNFINISHED_TASKS, finished ? 0 : 1);
    return ended;
  }

  public synchronized Tally copy() {
    return sum(Collections.singletonList(this));
  }

  /** No other thread may be changing the parts. */
  public static Tally sum(Collection<Tally> parts) {
    Tally sum = new Tally();
    parts.forEach(sum::include);
    return sum;
  }

  /** No other thread may be changing the other. */
  public synchronized void include(Tally other) {
    Arrays.setAll(counts, i -> counts[i] + other.counts[i]);
    deadLetters.addAll(other.deadLetters);
    reports.addAll(other.reports);
    other.kinds.forEach(this::addKind);
    startedAt = Math.min(startedAt, other.startedAt);
    endedAt = Math.max(endedAt, other.endedAt);
  }

  public synchronized void write(StateOutput out) throws IOException {
    out.writeInt(counts.length);
    for (Count count : Count.values()) {
      out.writeUTF(count.name());
      out.writeLong(get(count));
    }
    out.writeNames(deadLetters);
    out.writeNames(reports);
    out.writeNames(kinds.keySet());
    for (BadRows kind : kinds.values()) {
      out.writeLong(kind.count);
      out.writeUTF(kind.example);
    }
    out.writeLong(startedAt);
    out.writeLong(endedAt);
  }

  public static Tally read(StateInput in) throws IOException {
    Tally tally = new Tally();
    for (int left = in.readInt(); left > 0; left--) {
      tally.add(Count.valueOf(in.readUTF()), in.readLong());
    }
    tally.deadLetters.addAll(in.readNames());
    tally.reports.addAll(in.readNames());
    for (String kind : in.readNames()) {
      tally.kinds.put(kind, new BadRows(in.readLong(), in.readUTF()));
    }
    tally.startedAt = in.readLong();
    tally.endedAt = in.readLong();
    return tally;
  }
}
