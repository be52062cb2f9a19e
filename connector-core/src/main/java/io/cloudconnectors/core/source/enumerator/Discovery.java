package io.cloudconnectors.core.source.enumerator;

import io.cloudconnectors.core.concurrent.DaemonThreads;
import io.cloudconnectors.core.concurrent.Ticker;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.core.source.Split;
import io.cloudconnectors.core.source.reader.ReadPlan;
import io.cloudconnectors.core.source.reader.Sessions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Lists the splits of endless tables on a thread of its own, so that no engine's thread waits. */
final class Discovery implements AutoCloseable {

  private final ReadPlan plan;
  private final Sessions sessions;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(new DaemonThreads("discover"));
  private @Nullable CompletableFuture<Map<String, List<Split>>> round;

  /** There is one for each endless table, by its id. */
  private final Map<String, ListingSchedule> schedules = new HashMap<>();

  Discovery(ReadPlan plan) {
    this.plan = plan;
    this.sessions = new Sessions(plan.tables());
    plan.tables()
        .forEach((id, table) -> {
          if (!table.isBounded()) {
            schedules.put(id, new ListingSchedule(table.longestBetweenListings()));
          }
        });
  }

  void ended(Split split) {
    ListingSchedule schedule = schedules.get(split.table());
    if (schedule != null) {
      schedule.ended(split.name());
    }
  }

  /** Gives the lineage the last round's listings, if they are in, and starts a round when due. */
  void exchange(EnumeratorState state) {
    if (round != null && round.isDone()) {
      try {
        round
            .join()
            .forEach((id, listing) -> {
              state.lineage().update(id, listing, System.currentTimeMillis());
              Objects.requireNonNull(schedules.get(id)).listed(listing);
            });
      } catch (CompletionException e) {
        throw ConnectorException.from("list shards", Objects.requireNonNull(e.getCause()));
      }
      round = null;
    }
    if (round == null) {
      List<String> due = new ArrayList<>();
      schedules.forEach((id, schedule) -> {
        if (schedule.begin(Ticker.now())) {
          due.add(id);
        }
      });
      if (!due.isEmpty()) {
        EnumeratorState known = state.copy();
        round = CompletableFuture.supplyAsync(() -> list(due, known), thread);
      }
    }
  }

  private Map<String, List<Split>> list(List<String> tables, EnumeratorState known) {
    Map<String, List<Split>> listings = new HashMap<>();
    for (String id : tables) {
      RetryPolicy.Call<List<Split>> call =
          () -> sessions.of(id).discover(known.stateOf(id), known.lineage().knownNames(id));
      listings.put(
          id, plan.retries().call("list the shards of " + sessions.table(id).name(), call));
      sessions.of(id).checkUnfinished(known.stateOf(id), known.lineage().unfinishedNames(id));
    }
    return listings;
  }

  @Override
  public void close() {
    thread.shutdownNow();
    sessions.close();
  }
}
