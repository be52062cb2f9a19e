package io.cloudconnectors.dynamodb.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.source.Schemas;
import io.cloudconnectors.core.source.Snapshots;
import io.cloudconnectors.core.source.SourceSession;
import io.cloudconnectors.core.source.SourceTable;
import io.cloudconnectors.core.source.Split;
import io.cloudconnectors.core.source.ValueLimits;
import io.cloudconnectors.dynamodb.client.StreamClient;
import io.cloudconnectors.dynamodb.client.TableAddress;
import io.cloudconnectors.dynamodb.client.TableClient;
import io.cloudconnectors.dynamodb.codec.ItemReader;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import lombok.AccessLevel;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.common.constants.JobMode;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.StreamSpecification;
import software.amazon.awssdk.services.dynamodb.model.StreamViewType;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;

/**
 * The plan for following one table's changes, perhaps after a scan.
 *
 * <p>There is no gap: the scan is strongly consistent and begins after the stream's start, so it
 * sees every change before that, and the stream gives every change from there on. No shard starts
 * before all scanned rows are in a checkpoint, so a key's last row is its last change.
 */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
@SuppressWarnings("serial") // Its collections are the JDK's, which are serializable.
public final class StreamTable implements SourceTable {
  private static final long serialVersionUID = 1L;

  /** A shard gives one page per round trip, so many must be read at once. */
  private static final int CONCURRENCY = 16;

  /** An export has every change up to this long before its time. */
  private static final Duration EXPORT_BLUR = Duration.ofMinutes(1);

  /** Where the changes start, as a time before the job's own start. */
  @RequiredArgsConstructor
  public enum Start {
    /** This is not at the very oldest record, which would be trimmed under the reader's hands. */
    EARLIEST(StreamStart.RETENTION.minusMinutes(15)),
    LATEST(Duration.ZERO),
    /**
     * This is early, since records' times are approximate. A change that the scan saw too does no
     * harm.
     */
    SNAPSHOT(Duration.ofMinutes(5));

    @SuppressWarnings("ImmutableEnumChecker") // A Duration is immutable.
    private final Duration lead;
  }

  private final ItemTable items;
  @Getter private final CatalogTable produced;
  private final List<String> keyNames;
  private final boolean keysOnly;
  private final StreamStart start;
  private final Map<String, String> tips;
  private final StreamOptions options;

  /** The table whose stream is read: its scan, and how its items become rows. */
  public interface ItemTable extends SourceTable {
    TableAddress address();

    ItemReader reader();

    /** Whether its rows need no attributes but these. */
    boolean readsOnly(List<String> attributes);

    /**
     * The time that its rows are from, if that is not when they are read. This may call the
     * service.
     */
    default Optional<Instant> takenAt(Instant now) {
      return Optional.empty();
    }
  }

  /** Fails unless the table has a stream that is worth planning for. */
  public static TableDescription requireStream(
      TableAddress address, @Nullable TableDescription table) {
    if (table == null) {
      throw ConnectorException.invalidJob(
          "Cannot find the stream of " + address + "; allow dynamodb:DescribeTable for this role");
    }
    StreamSpecification stream = table.streamSpecification();
    if (stream == null || !Boolean.TRUE.equals(stream.streamEnabled())) {
      throw ConnectorException.invalidJob(
          address + " has no stream; enable one with the view type NEW_AND_OLD_IMAGES");
    }
    return table;
  }

  public static StreamTable plan(
      ItemTable items,
      TableClient client,
      TableDescription table,
      Start from,
      StreamOptions options) {
    List<String> keys = TableClient.keyNames(table.keySchema());
    List<String> fields = Arrays.asList(items.produced().getSeaTunnelRowType().getFieldNames());
    if (!fields.containsAll(keys)) {
      throw ConnectorException.invalidJob(
          "The changes of " + items.name() + " need its key; add " + keys + " to the schema");
    }
    boolean keysOnly = items.readsOnly(keys);
    StreamSpecification view = table.streamSpecification();
    if (!keysOnly
        && view.streamViewType() != StreamViewType.NEW_AND_OLD_IMAGES
        && view.streamViewType() != StreamViewType.NEW_IMAGE) {
      throw ConnectorException.invalidJob(
          "The stream of "
              + items.name()
              + " has the view type "
              + view.streamViewTypeAsString()
              + ", which cannot fill the rows of every change; enable one with NEW_AND_OLD_IMAGES or NEW_IMAGE");
    }
    StreamClient stream = client.stream(table.latestStreamArn());
    String action = "read the stream of " + items.name();
    RetryPolicy retries = items.address().retries();
    Instant now = retries.call(action, () -> timeWhenEnabled(stream));
    StreamStart start =
        new StreamStart(table.latestStreamArn(), now.minus(from.lead), from == Start.SNAPSHOT);
    Map<String, String> tips = new HashMap<>();
    if (from == Start.LATEST) {
      // They are taken here, because a reader's own would miss what is written until it runs.
      for (Split shard :
          new ShardTree(start, Collections.emptySet(), retries.call(action, stream::list).shards())
              .splits(false)) {
        retries
            .call(action, () -> tipOf(stream, shard.name()))
            .ifPresent(tip -> tips.put(shard.name(), tip));
      }
    }
    return new StreamTable(
        items,
        Schemas.keyedBy(options.appendedTo(items.produced()), keys),
        keys,
        keysOnly,
        start,
        tips,
        options);
  }

  private static Optional<String> tipOf(StreamClient stream, String shard) throws IOException {
    try {
      return Optional.of(stream.iteratorAtTip(shard));
    } catch (StreamClient.Trimmed goneSinceItWasListed) {
      return Optional.empty();
    }
  }

  /** A stream that is still being enabled may not yet record what is written during the scan. */
  private static Instant timeWhenEnabled(StreamClient stream) throws IOException {
    String status = stream.describe(null).status();
    if (!status.equals("ENABLED")) {
      throw new ServiceFailure(ServiceFailure.Kind.TRANSIENT, "the stream is " + status);
    }
    return stream.serviceTime();
  }

  @Override
  public String name() {
    return items.name();
  }

  @Override
  public ValueLimits limits() {
    return items.limits();
  }

  @Override
  public String inferredSchema() {
    return items.inferredSchema();
  }

  @Override
  public SourceTable in(JobMode mode) {
    return Snapshots.requireStreaming(this, mode);
  }

  @Override
  public boolean isBounded() {
    return false;
  }

  @Override
  public List<Split> splits(int parallelism) {
    List<Split> splits = new ArrayList<>();
    if (start.afterSnapshot()) {
      StreamStart first = firstStart();
      splits.addAll(items.splits(parallelism));
      splits.add(Snapshots.after(splits, Snapshots.END, first.toBytes()));
    }
    return splits;
  }

  @Override
  public long size(Split split) {
    return items.size(split);
  }

  @Override
  public byte[] state() {
    return firstStart().toBytes();
  }

  /**
   * Only a job that starts afresh asks for this, so a restored one does not mind the age of its
   * export.
   */
  private StreamStart firstStart() {
    Instant now = start.since().plus(Start.SNAPSHOT.lead);
    Instant taken = items.takenAt(now).orElse(null);
    if (taken == null) {
      return start;
    }
    if (start.enabledAt().isAfter(taken.minus(EXPORT_BLUR))) {
      throw ConnectorException.invalidJob(
          "The stream of "
              + name()
              + " was enabled at "
              + start.enabledAt()
              + ", which is not a minute before the export of "
              + taken
              + ", so changes could be missed; take a later export");
    }
    Instant since = taken.minus(Start.SNAPSHOT.lead).truncatedTo(ChronoUnit.SECONDS);
    Snapshots.requireChangesKept(name(), since, StreamStart.RETENTION, now);
    return new StreamStart(start.arn(), since, true);
  }

  @Override
  public byte[] stateOfVersion1(Set<String> splitNames) {
    return splitNames.stream()
        .map(name -> name.getBytes(UTF_8))
        .filter(name -> StreamStart.fromBytes(name) != null)
        .findAny()
        .orElse(new byte[0]);
  }

  @Override
  public void checkContinues(byte[] firstState) {
    if (StreamStart.fromBytes(firstState) == null) {
      throw ConnectorException.invalidJob(
          "The checkpoint is of a job that did not read the stream of "
              + name()
              + "; restore it with read_mode = snapshot, or start the job afresh");
    }
  }

  @Override
  public Duration longestBetweenListings() {
    return Duration.ofMinutes(1);
  }

  @Override
  public int concurrency() {
    return CONCURRENCY;
  }

  @Override
  public SourceSession open() {
    return new StreamSession(
        items.address(),
        items.address().open(),
        items.open(),
        start,
        tips,
        options,
        new ChangeLayout(items.reader(), keyNames, keysOnly),
        produced.getSeaTunnelRowType().getTotalFields());
  }
}
