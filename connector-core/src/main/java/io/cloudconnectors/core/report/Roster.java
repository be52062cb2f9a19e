package io.cloudconnectors.core.report;

import io.cloudconnectors.core.engine.ZetaCluster;
import io.cloudconnectors.core.state.StateFormat;
import io.cloudconnectors.core.state.StateInput;
import io.cloudconnectors.core.state.StateOutput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import lombok.Value;
import lombok.With;
import org.jspecify.annotations.Nullable;

/**
 * One task's place among all that work on a table, by which the last to end gets the sum of their
 * tallies. On Zeta they are those of the whole cluster, which have all joined before a row flows.
 * Elsewhere they are those of this JVM.
 */
public final class Roster {
  private static final ConcurrentMap<String, byte[]> LOCAL = new ConcurrentHashMap<>();
  private static final StateFormat<List<Place>> FORMAT =
      new StateFormat<>(
          (out, places) -> out.writeAll(places, Roster::write), in -> in.readAll(Roster::read));

  private final ConcurrentMap<String, byte[]> rosters;
  private final String key;
  private final Place place;

  @Value
  private static class Place {
    String task;

    /**
     * A task that is started again takes the place of its earlier attempt, which may end after
     * that.
     */
    String attempt;

    /** It is null while the task runs. */
    @With @Nullable Tally tally;
  }

  /** Joins the roster of this key, under a name that is the same in each attempt of the task. */
  public Roster(String key, String task) {
    ConcurrentMap<String, byte[]> cluster = ZetaCluster.map("cloud-connectors-tallies");
    this.rosters = cluster == null ? LOCAL : cluster;
    this.key = key;
    this.place = new Place(task, UUID.randomUUID().toString(), null);
    update(places -> {
      places.removeIf(other -> other.task.equals(task));
      places.add(place);
    });
  }

  /** Returns the sum of all tasks' tallies if this was the last. */
  public Optional<Tally> leave(Tally tally) {
    // An engine interrupts the task that it cancels, and the cluster's map would refuse that
    // thread.
    boolean interrupted = Thread.interrupted();
    try {
      List<Place> all =
          update(places ->
              places.replaceAll(other -> other.equals(place) ? place.withTally(tally) : other));
      return all.isEmpty() || isRunning(all)
          ? Optional.empty()
          : Optional.of(Tally.sum(all.stream().map(Place::tally).collect(Collectors.toList())));
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** A roster on which no task runs any more is removed. */
  private List<Place> update(Consumer<List<Place>> change) {
    try {
      while (true) {
        byte[] before = rosters.get(key);
        List<Place> places = before == null ? new ArrayList<>() : FORMAT.deserialize(before);
        change.accept(places);
        if (store(before, isRunning(places) ? FORMAT.serialize(places) : null)) {
          return places;
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns false if another task has changed the roster meanwhile. */
  private boolean store(byte @Nullable [] before, byte @Nullable [] after) {
    if (before == null) {
      return after == null || rosters.putIfAbsent(key, after) == null;
    }
    return after == null ? rosters.remove(key, before) : rosters.replace(key, before, after);
  }

  private static boolean isRunning(List<Place> places) {
    return places.stream().anyMatch(each -> each.tally == null);
  }

  private static void write(StateOutput out, Place place) throws IOException {
    out.writeUTF(place.task);
    out.writeUTF(place.attempt);
    out.writeBoolean(place.tally != null);
    if (place.tally != null) {
      place.tally.write(out);
    }
  }

  private static Place read(StateInput in) throws IOException {
    return new Place(in.readUTF(), in.readUTF(), in.readBoolean() ? Tally.read(in) : null);
  }
}
