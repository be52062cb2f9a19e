package io.cloudconnectors.bigtable.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.bigtable.v2.RowRange;
import com.google.common.collect.Maps;
import io.cloudconnectors.bigtable.client.TableAddress;
import io.cloudconnectors.bigtable.client.TableClient;
import io.cloudconnectors.bigtable.client.TableDefinition;
import io.cloudconnectors.bigtable.codec.CellFields;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.source.Cursor;
import io.cloudconnectors.core.source.Schemas;
import io.cloudconnectors.core.source.Snapshots;
import io.cloudconnectors.core.source.SourceSession;
import io.cloudconnectors.core.source.SourceTable;
import io.cloudconnectors.core.source.Split;
import io.cloudconnectors.core.source.ValueLimits;
import io.cloudconnectors.core.value.TableHints;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import lombok.AccessLevel;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.catalog.Column;
import org.apache.seatunnel.api.table.type.BasicType;
import org.apache.seatunnel.common.constants.JobMode;

/**
 * The plan for following one table's changes, perhaps after a scan.
 *
 * <p>There is no gap: the service accepts the stream's start, and so takes it for past, before the
 * scan begins. No partition starts before all scanned rows are in a checkpoint, so a key's last row
 * is its last change.
 */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
@SuppressWarnings("serial") // Its collections are the JDK's, which are serializable.
public final class ChangeStreamTable implements SourceTable {
  private static final long serialVersionUID = 1L;
  static final String START_AFRESH =
      "; if that is past its retention, start the job afresh with read_mode = snapshot_and_stream";

  /** The earliest start is this far inside the retention. */
  static final Duration MARGIN = Duration.ofMinutes(15);

  private static final String STATE = "stream ";
  private static final Duration LONGEST_RETENTION = Duration.ofDays(7);

  /** Where the changes start. */
  public enum Start {
    EARLIEST,
    LATEST,
    SNAPSHOT
  }

  private final ScannedTable rows;
  @Getter private final CatalogTable produced;
  private final Start start;
  private final Duration retention;
  private final Instant plannedAt;
  private final List<RowRange> partitions;

  public static ChangeStreamTable plan(ScannedTable rows, Start start) {
    Set<String> aggregates =
        new TreeSet<>(Maps.filterValues(rows.families(), TableDefinition::isAggregate).keySet());
    if (rows.familiesRead() != null) {
      aggregates.retainAll(rows.familiesRead());
    }
    if (!aggregates.isEmpty()) {
      throw aggregates(rows, aggregates);
    }
    try (TableClient client = rows.address().open()) {
      Duration retention = client.changeStreamRetention();
      if (retention != null && retention.isZero()) {
        throw ConnectorException.invalidJob(
            rows.name()
                + " has no change stream; give it one with a retention period, or set read_mode = snapshot");
      }
      List<RowRange> partitions =
          rows.address()
              .retries()
              .call("list the partitions of " + rows.name(), () -> partitions(client));
      return new ChangeStreamTable(
          rows,
          produced(rows),
          start,
          retention == null ? LONGEST_RETENTION : retention,
          Instant.now(),
          partitions);
    }
  }

  private static List<RowRange> partitions(TableClient client) throws IOException {
    try {
      List<RowRange> partitions = client.changeStreams().partitions();
      if (!Partitions.cover(partitions, RowRange.getDefaultInstance())) {
        throw new IOException("the partitions that were listed do not make up the table");
      }
      return partitions;
    } catch (ServiceFailure failure) {
      if (failure.mayPass()) {
        throw failure;
      }
      throw unreadable(client.address(), failure.getMessage());
    }
  }

  static ConnectorException unreadable(TableAddress address, String refusal) {
    return ConnectorException.invalidJob(
        "Cannot read the change stream of "
            + address.name()
            + " through "
            + (address.appProfile().isEmpty()
                ? "the default app profile"
                : "the app profile " + address.appProfile())
            + ": "
            + refusal
            + "; it needs a stream, and an app_profile_id that routes to a single cluster");
  }

  static ConnectorException aggregates(ScannedTable rows, Set<String> families) {
    return ConnectorException.invalidJob(
        "Cannot follow the changes of "
            + rows.name()
            + ": the column families "
            + families
            + " are aggregates, whose changes would count twice when they are repeated; give a schema without them");
  }

  private static CatalogTable produced(ScannedTable rows) {
    if (!rows.isCellMode()) {
      if (TableHints.key(rows.produced()).isEmpty()) {
        throw ConnectorException.invalidJob(
            "The changes of "
                + rows.name()
                + " need its key; add a field rowkey to the schema, or set rowkey_column");
      }
      return rows.produced();
    }
    List<Column> columns = new ArrayList<>(rows.produced().getTableSchema().getColumns());
    columns.add(Schemas.column(CellFields.END_TIMESTAMP, BasicType.LONG_TYPE));
    columns.add(Schemas.column(CellFields.CONTINUES, BasicType.BOOLEAN_TYPE));
    return Schemas.withColumns(rows.produced(), columns);
  }

  @Override
  public String name() {
    return rows.name();
  }

  @Override
  public ValueLimits limits() {
    return rows.limits();
  }

  @Override
  public String inferredSchema() {
    return rows.inferredSchema();
  }

  @Override
  public SourceTable in(JobMode mode) {
    return Snapshots.requireStreaming(this, mode);
  }

  @Override
  public boolean isBounded() {
    return false;
  }

  /**
   * The earliest is not at the very oldest change, which would expire under the reader's hands. A
   * scan may lack what other clusters took shortly before it.
   */
  private Instant wantedStart() {
    if (start == Start.EARLIEST) {
      return plannedAt.minus(retention).plus(MARGIN);
    }
    return start == Start.LATEST ? plannedAt : plannedAt.minus(Duration.ofMinutes(5));
  }

  /** This asks the service, which it may, since a stream does not run on Spark. */
  @Override
  public List<Split> splits(int parallelism) {
    long since;
    try (TableClient client = rows.address().open()) {
      since =
          new StartTimes(client, partitions.get(0))
              .nearest(
                  Math.max(0, wantedStart().toEpochMilli()) * 1000,
                  plannedAt.toEpochMilli() * 1000);
    }
    List<Split> splits = new ArrayList<>();
    if (start == Start.SNAPSHOT) {
      splits.addAll(rows.splits(parallelism));
      splits.add(Snapshots.after(splits, Snapshots.END, new byte[0]));
    }
    // A parent that the job does not have counts as finished.
    partitions.forEach(partition ->
        splits.add(
            Bookmark.at(partition, since)
                .split()
                .withParents(Collections.singletonList(Snapshots.END))));
    return splits;
  }

  @Override
  public long size(Split split) {
    return isScanned(split) ? rows.size(split) : 0;
  }

  private static boolean isScanned(Split split) {
    return !split.name().startsWith(Partitions.NAME) && !split.name().equals(Snapshots.END);
  }

  @Override
  public byte[] state() {
    return (STATE + wantedStart()).getBytes(UTF_8);
  }

  @Override
  public void checkContinues(byte[] firstState) {
    if (!new String(firstState, UTF_8).startsWith(STATE)) {
      throw ConnectorException.invalidJob(
          "The checkpoint is of a job that did not read the stream of "
              + name()
              + "; restore it with read_mode = snapshot, or start the job afresh");
    }
  }

  @Override
  public boolean isPiece(Split split) {
    return Partitions.isPiece(split);
  }

  @Override
  public List<Split> join(List<Split> pieces, Function<Split, Duration> waited) {
    return Partitions.join(
        pieces,
        piece -> waited.apply(piece).toMillis() > rows.address().retries().timeoutMillis() / 8);
  }

  @Override
  public Duration longestBetweenListings() {
    return Duration.ofMinutes(1);
  }

  @Override
  public int concurrency() {
    return 16;
  }

  @Override
  public SourceSession open() {
    return new Session(rows.address().open(), rows.open());
  }

  @RequiredArgsConstructor
  private final class Session implements SourceSession {
    private final TableClient client;
    private final SourceSession scan;

    /** The connection may outlive this session, so the session ends its own streams. */
    private final Set<PartitionCursor> open = ConcurrentHashMap.newKeySet();

    @Override
    public Cursor cursor(Split split) {
      if (!split.name().startsWith(Partitions.NAME)) {
        return isScanned(split)
            ? Snapshots.beforeStream(
                scan.cursor(split), produced.getSeaTunnelRowType().getTotalFields(), plannedAt)
            : Snapshots.EMPTY;
      }
      Bookmark bookmark = Bookmark.of(split);
      Instant reached =
          Instant.ofEpochMilli(Math.max(bookmark.watermark(), bookmark.latestCommit()) / 1000);
      if (reached.plus(retention).isBefore(Instant.now())) {
        throw ConnectorException.failedCall(
            "Cannot read the change stream of "
                + name()
                + ": changes after "
                + reached
                + " were missed, since it keeps them for "
                + retention.toHours()
                + " hours; start the job afresh with read_mode = snapshot_and_stream",
            null);
      }
      OwedRows owed = new OwedRows(rows, client);
      PartitionCursor cursor =
          new PartitionCursor(
              client,
              bookmark,
              rows.isCellMode()
                  ? new CellChanges(owed, rows)
                  : new RowChanges(owed, rows.rowMaker()),
              open::remove);
      open.add(cursor);
      return cursor;
    }

    @Override
    public void checkUnfinished(byte[] state, Set<String> unfinished) {
      if (unfinished.contains(Snapshots.END)) {
        Snapshots.requireChangesKept(
            name(),
            Instant.parse(new String(state, UTF_8).substring(STATE.length())),
            retention,
            Instant.now());
      }
    }

    @Override
    public void close() {
      open.forEach(PartitionCursor::close);
      scan.close();
      client.close();
    }
  }
}
