package io.cloudconnectors.dynamodb.stream;

import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.source.Cursor;
import io.cloudconnectors.core.source.Snapshots;
import io.cloudconnectors.core.source.SourceSession;
import io.cloudconnectors.core.source.Split;
import io.cloudconnectors.dynamodb.client.StreamClient;
import io.cloudconnectors.dynamodb.client.StreamClient.Shard;
import io.cloudconnectors.dynamodb.client.TableAddress;
import io.cloudconnectors.dynamodb.client.TableClient;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import lombok.RequiredArgsConstructor;

/** One reader's or enumerator's connection to a table's stream, and to its scan. */
@RequiredArgsConstructor
final class StreamSession implements SourceSession {
  /** The split that follows all shards of a disabled stream. */
  private static final String END = "end";

  private final TableAddress address;
  private final TableClient client;
  private final SourceSession scan;

  /** The stream's start in this plan, which after a restore is later than the job's own. */
  private final StreamStart planned;

  /** An iterator at that start for each shard that has one, by its id. */
  private final Map<String, String> tips;

  private final StreamOptions options;
  private final ChangeLayout layout;

  /** How many fields a row has. */
  private final int width;

  /**
   * This holds since when each orphan has been one, in nanoseconds. Only discovery's thread uses
   * it.
   */
  private Map<String, Long> orphanedAt = new HashMap<>();

  @Override
  public Cursor cursor(Split split) {
    StreamStart start = StreamStart.fromBytes(split.range());
    if (start == null) {
      return Snapshots.beforeStream(scan.cursor(split), width, planned.since());
    }
    if (split.name().equals(END)) {
      throw ConnectorException.failedCall(
          "The stream "
              + start.arn()
              + " was disabled and has been read to its end, so later changes to "
              + address
              + " are missed; enable a stream, and start the job afresh with read_mode = snapshot_and_stream",
          null);
    }
    return split.name().equals(Snapshots.END) || split.name().equals(start.version1Name())
        ? Snapshots.EMPTY
        : new ShardCursor(
            client.stream(start.arn()),
            start,
            layout,
            split,
            start.equals(planned) ? tips.get(split.name()) : null,
            options);
  }

  @Override
  public List<Split> discover(byte[] state, Set<String> known) throws IOException {
    StreamStart start = Objects.requireNonNull(StreamStart.fromBytes(state));
    StreamClient stream = client.stream(start.arn());
    StreamClient.ShardPage listing = stream.list();
    boolean ended = listing.status().equals("DISABLED");
    ShardTree tree = new ShardTree(start, known, listing.shards());
    List<Shard> orphans = tree.orphans();
    watch(start, orphans);
    List<Split> splits = new ArrayList<>(tree.splits(ended));
    if (ended && orphans.isEmpty()) {
      Set<String> all = new HashSet<>(known);
      splits.forEach(split -> all.add(split.name()));
      all.remove(END);
      splits.add(start.split(END, new ArrayList<>(all)));
    }
    return splits;
  }

  @Override
  public void checkUnfinished(byte[] state, Set<String> unfinished) {
    StreamStart start = Objects.requireNonNull(StreamStart.fromBytes(state));
    if (unfinished.contains(Snapshots.END)) {
      Snapshots.requireChangesKept(
          address.toString(),
          start.since(),
          StreamStart.RETENTION,
          client.stream(start.arn()).serviceTime());
    }
  }

  /** Fails if a parent stays unlisted for too long: it has been trimmed, and not just left out. */
  private void watch(StreamStart start, List<Shard> orphans) {
    long now = System.nanoTime();
    Map<String, Long> still = new HashMap<>();
    for (Shard orphan : orphans) {
      long since = orphanedAt.getOrDefault(orphan.id(), now);
      if (now - since > TimeUnit.MILLISECONDS.toNanos(address.retries().timeoutMillis())) {
        throw ShardCursor.missed(
            address, String.valueOf(orphan.parent()), "before " + start.opening(orphan.id()));
      }
      still.put(orphan.id(), since);
    }
    orphanedAt = still;
  }

  @Override
  public void close() {
    scan.close();
    client.close();
  }
}
