package io.cloudconnectors.dynamodb.stream;

import io.cloudconnectors.core.ConnectorException;
import io.cloudconnectors.core.Patience;
import io.cloudconnectors.core.source.Cursor;
import io.cloudconnectors.core.source.Run;
import io.cloudconnectors.core.source.SourceSession;
import io.cloudconnectors.core.source.Split;
import io.cloudconnectors.dynamodb.client.StreamClient;
import io.cloudconnectors.dynamodb.client.StreamClient.Shard;
import io.cloudconnectors.dynamodb.client.TableAddress;
import io.cloudconnectors.dynamodb.client.TableClient;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import lombok.RequiredArgsConstructor;

/** One reader's or enumerator's connection to a table's stream, and to its scan. */
@RequiredArgsConstructor
final class StreamSession implements SourceSession {
  /** The split that follows all shards of a disabled stream. */
  private static final String END = "end";

  /** All consumers of a stream share its 10 calls of DescribeStream a second. */
  private static final long PAGE_PAUSE = TimeUnit.MILLISECONDS.toNanos(250);

  private final TableAddress address;
  private final TableClient client;
  private final SourceSession scan;
  private final ChangeLayout layout;
  private final long timeoutMillis;

  /** Since when each orphan has been one, in nanoseconds. Only discovery's thread uses it. */
  private Map<String, Long> orphanedAt = new HashMap<>();

  @Override
  public Cursor cursor(Split split) {
    Origin origin = Origin.of(split);
    if (origin == null) {
      return scan.cursor(split);
    }
    if (split.name().equals(END)) {
      throw ConnectorException.failedCall(
          "The stream "
              + origin.arn()
              + " was disabled and has been read to its end, so later changes to "
              + address
              + " are missed; enable a stream, and start the job afresh with read_mode = snapshot_and_stream",
          null);
    }
    return split.name().equals(origin.name())
        ? () -> new Run().end(null, Run.Next.END)
        : new ShardCursor(client.stream(origin.arn()), origin, layout, split);
  }

  @Override
  public List<Split> discover(Set<String> known) throws IOException {
    Origin origin = origin(known);
    StreamClient stream = client.stream(origin.arn());
    // A page that fails is asked for again, and not the whole listing.
    Patience patience = Patience.ofRead("list the shards of " + address, timeoutMillis);
    StreamClient.ShardPage page = patience.call(() -> stream.describe(null));
    // The first page's status counts: only a listing begun after the end is sure to be whole.
    boolean ended = page.status().equals("DISABLED");
    List<Shard> listing = new ArrayList<>(page.shards());
    while (page.lastShard() != null) {
      String after = page.lastShard();
      Patience.pause(PAGE_PAUSE);
      page = patience.call(() -> stream.describe(after));
      listing.addAll(page.shards());
    }
    ShardTree tree = new ShardTree(origin, known, listing);
    List<Shard> orphans = tree.orphans();
    watch(origin, orphans);
    List<Split> splits = new ArrayList<>(tree.splits(ended));
    // Listed for ever, so that the job never forgets it.
    splits.add(origin.split(origin.name(), Collections.emptyList()));
    if (ended && orphans.isEmpty()) {
      Set<String> all = new HashSet<>(known);
      splits.forEach(split -> all.add(split.name()));
      all.remove(END);
      splits.add(origin.split(END, new ArrayList<>(all)));
    }
    return splits;
  }

  private Origin origin(Set<String> known) {
    for (String name : known) {
      Origin origin = Origin.named(name);
      if (origin != null) {
        return origin;
      }
    }
    throw ConnectorException.invalidJob(
        "The checkpoint is of a job that did not read the stream of "
            + address
            + "; restore it with read_mode = snapshot, or start the job afresh");
  }

  /** Fails if a parent stays unlisted for too long: it has been trimmed, and not just left out. */
  private void watch(Origin origin, List<Shard> orphans) {
    long now = System.nanoTime();
    Map<String, Long> still = new HashMap<>();
    for (Shard orphan : orphans) {
      long since = orphanedAt.getOrDefault(orphan.id(), now);
      if (now - since > TimeUnit.MILLISECONDS.toNanos(timeoutMillis)) {
        throw ShardCursor.missed(
            address, String.valueOf(orphan.parent()), "before " + origin.opening(orphan.id()));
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
