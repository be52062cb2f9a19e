package io.cloudconnectors.dynamodb.stream;

import io.cloudconnectors.core.source.Snapshots;
import io.cloudconnectors.core.source.Split;
import io.cloudconnectors.dynamodb.client.StreamClient.Shard;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * One listing of a stream, sorted into the shards that the job reads and those that it does not. It
 * does no I/O.
 *
 * <p>A listing is not one moment's picture: any shard may be missing from it, a parent too. A shard
 * is therefore taken in only when all its ancestors with owed changes are.
 */
final class ShardTree {
  private final StreamStart start;
  private final Set<String> known;
  private final Map<String, Shard> listed = new LinkedHashMap<>();
  private final Set<String> parents = new HashSet<>();

  /** The shards that closed before the start. */
  private final Set<String> spent = new HashSet<>();

  ShardTree(StreamStart start, Set<String> known, List<Shard> listing) {
    this.start = start;
    this.known = known;
    for (Shard shard : listing) {
      listed.put(shard.id(), shard);
      if (shard.parent() != null) {
        parents.add(shard.parent());
        if (start.spans(shard)) {
          spent.add(shard.parent());
        }
      }
    }
  }

  /**
   * The shards to read.
   *
   * @param ended whether the stream is disabled, so that no closed shard has a child to come
   */
  List<Split> splits(boolean ended) {
    return listed.values().stream()
        .filter(shard -> isRead(shard, ended))
        .map(this::split)
        .collect(Collectors.toList());
  }

  /** The shards that wait for a parent which the job has never seen. */
  List<Shard> orphans() {
    return listed.values().stream()
        .filter(shard -> !known.contains(shard.id()) && awaitsParent(shard))
        .filter(shard -> !listed.containsKey(shard.parent()))
        .collect(Collectors.toList());
  }

  private boolean isRead(Shard shard, boolean ended) {
    if (known.contains(shard.id())) {
      return true;
    }
    if (start.spans(shard)) {
      // Only a child tells whether an old, closed shard is spent, and perhaps about to be trimmed.
      return !spent.contains(shard.id())
          && (ended || !shard.closed() || parents.contains(shard.id()));
    }
    Shard parent = listed.get(shard.parent());
    return !awaitsParent(shard) || (parent != null && isRead(parent, ended));
  }

  private boolean awaitsParent(Shard shard) {
    return shard.parent() != null
        && !start.spans(shard)
        && !spent.contains(shard.parent())
        && !known.contains(shard.parent());
  }

  private Split split(Shard shard) {
    List<String> before = new ArrayList<>();
    if (start.afterSnapshot()) {
      before.add(known.contains(start.version1Name()) ? start.version1Name() : Snapshots.END);
    }
    if (shard.parent() != null) {
      before.add(shard.parent());
    }
    return start.split(shard.id(), before);
  }
}
