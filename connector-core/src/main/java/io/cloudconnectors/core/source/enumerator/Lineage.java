package io.cloudconnectors.core.source.enumerator;

import io.cloudconnectors.core.source.SourceTable;
import io.cloudconnectors.core.source.Split;
import io.cloudconnectors.core.state.StateInput;
import io.cloudconnectors.core.state.StateOutput;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Which splits a job has, and which may start. It does no I/O.
 *
 * <p>A split waits until it is handed to a reader. In an endless read it is then active until it is
 * reported finished, and its children wait for that.
 */
final class Lineage {

  /**
   * An expiring DynamoDB shard comes and goes in listings for up to two days, and reading it again
   * would replay old changes.
   */
  private static final long MILLIS_TO_FORGET = TimeUnit.DAYS.toMillis(3);

  // These three hold splits by their ids.
  private final Map<String, Split> waiting = new LinkedHashMap<>();
  private final Set<String> active = new LinkedHashSet<>();
  private final Set<String> finished = new LinkedHashSet<>();

  /**
   * This holds since when each finished split has been missing from the listings, in epoch
   * milliseconds.
   */
  private final Map<String, Long> absences = new LinkedHashMap<>();

  /**
   * Since when each waiting piece has been seen, by the {@link Ticker}. No checkpoint keeps this.
   */
  private final Map<String, Long> piecesSince = new HashMap<>();

  /**
   * The parents of the splits that were given back. Zeta's checkpoint can have a joined split at
   * its reader and its pieces still here.
   */
  private final Set<String> continued = new HashSet<>();

  /** The {@link Split#slot} of the next new split, or of the next family of them. */
  private int nextSlot;

  /**
   * Adds a table's first splits.
   *
   * @param together whether relatives go to one reader, which then keeps them in order itself
   */
  void plan(String table, List<Split> splits, boolean together) {
    UnaryOperator<String> family = together ? families(splits) : name -> name;
    Map<String, Integer> slots = new HashMap<>();
    for (Split split : splits) {
      add(
          split.withTable(table),
          slots.computeIfAbsent(family.apply(split.name()), name -> nextSlot++));
    }
  }

  /** Maps each name to one that all its relatives share, by union-find over the parent links. */
  private static UnaryOperator<String> families(List<Split> splits) {
    Map<String, String> links = new HashMap<>();
    UnaryOperator<String> root =
        name -> {
          String at = name;
          for (String up = links.get(at); up != null; up = links.get(at)) {
            at = up;
          }
          return at;
        };
    for (Split split : splits) {
      for (String parent : split.parents()) {
        if (!root.apply(split.name()).equals(root.apply(parent))) {
          links.put(root.apply(split.name()), root.apply(parent));
        }
      }
    }
    return root;
  }

  /** Takes in a listing: adds what is new, and forgets finished splits that have long been gone. */
  void update(String table, List<Split> listing, long epochMillis) {
    Set<String> listed = new HashSet<>();
    for (Split found : listing) {
      Split split = found.withTable(table);
      listed.add(split.splitId());
      addIfNew(split);
    }
    absences.keySet().removeAll(listed);
    finished.removeIf(id ->
        id.startsWith(table + "/")
            && !listed.contains(id)
            && epochMillis - absences.computeIfAbsent(id, first -> epochMillis)
                >= MILLIS_TO_FORGET);
    absences.keySet().retainAll(finished);
  }

  private void addIfNew(Split split) {
    if (!isUnfinished(split.splitId()) && !finished.contains(split.splitId())) {
      add(split, nextSlot++);
    }
  }

  private void add(Split split, int slot) {
    waiting.put(split.splitId(), split.withSlot(slot));
  }

  /** Puts in the place of a table's waiting pieces whatever it makes of them. */
  void join(String id, SourceTable table, long now) {
    waiting
        .values()
        .removeIf(split ->
            continued.contains(split.splitId())
                && split.table().equals(id)
                && table.isPiece(split));
    List<Split> pieces =
        waiting.values().stream()
            .filter(split -> split.table().equals(id) && table.isPiece(split))
            .collect(Collectors.toList());
    pieces.forEach(piece -> piecesSince.putIfAbsent(piece.splitId(), now));
    for (Split joined :
        table.join(
            pieces,
            piece -> Duration.ofNanos(now - piecesSince.getOrDefault(piece.splitId(), now)))) {
      Split split = joined.withTable(id);
      split.parentIds().forEach(waiting::remove);
      split.parentIds().forEach(piecesSince::remove);
      addIfNew(split);
    }
  }

  Set<String> knownNames(String table) {
    return names(table, Stream.of(waiting.keySet(), active, finished));
  }

  Set<String> unfinishedNames(String table) {
    return names(table, Stream.of(waiting.keySet(), active));
  }

  private static Set<String> names(String table, Stream<Set<String>> ids) {
    String prefix = table + "/";
    return ids.flatMap(Set::stream)
        .filter(id -> id.startsWith(prefix))
        .map(id -> id.substring(prefix.length()))
        .collect(Collectors.toSet());
  }

  /**
   * Hands out the waiting splits that a reader can take.
   *
   * @param endless whether children wait here for their parents, and finishes are reported
   */
  List<Split> release(Predicate<Split> takeable, boolean endless) {
    List<Split> released =
        waiting.values().stream()
            .filter(takeable)
            .filter(split -> !endless || split.parentIds().stream().noneMatch(this::isUnfinished))
            .collect(Collectors.toList());
    for (Split split : released) {
      waiting.remove(split.splitId());
      if (endless) {
        active.add(split.splitId());
      }
    }
    return released;
  }

  private boolean isUnfinished(String id) {
    return waiting.containsKey(id) || active.contains(id);
  }

  /** Takes back a split from a reader that failed or is being restored. */
  void giveBack(Split split) {
    continued.addAll(split.parentIds());
    if (!finished.contains(split.splitId())) {
      active.remove(split.splitId());
      waiting.put(split.splitId(), split);
    }
  }

  /** Notes that the split's last row is in a completed checkpoint, and adds its successors. */
  void finish(Split split) {
    if (active.remove(split.splitId())) {
      finished.add(split.splitId());
      split.successors().forEach(successor -> addIfNew(successor.withTable(split.table())));
    }
  }

  int waitingCount() {
    return waiting.size();
  }

  void write(StateOutput out) throws IOException {
    out.writeAll(waiting.values(), Split::write);
    out.writeNames(active);
    out.writeNames(finished);
    out.writeInt(nextSlot);
    out.writeNames(absences.keySet());
    for (long since : absences.values()) {
      out.writeLong(since);
    }
  }

  static Lineage read(StateInput in) throws IOException {
    Lineage lineage = new Lineage();
    in.readAll(Split::read).forEach(lineage::giveBack);
    lineage.active.addAll(in.readNames());
    lineage.finished.addAll(in.readNames());
    lineage.nextSlot = in.readInt();
    if (in.version() >= 3) {
      for (String id : in.readNames()) {
        lineage.absences.put(id, in.readLong());
      }
    }
    return lineage;
  }

  Lineage copy() {
    Lineage copy = new Lineage();
    copy.waiting.putAll(waiting);
    copy.active.addAll(active);
    copy.finished.addAll(finished);
    copy.absences.putAll(absences);
    copy.nextSlot = nextSlot;
    return copy;
  }
}
