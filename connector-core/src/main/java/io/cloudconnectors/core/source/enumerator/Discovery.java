package io.cloudconnectors.core.source.enumerator;

import io.cloudconnectors.core.concurrent.DaemonThreads;
import io.cloudconnectors.core.concurrent.Ticker;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.core.source.Split;
import io.cloudconnectors.core.source.reader.ReadPlan;
import io.cloudconnectors.core.source.reader.Sessions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Lists the splits of endless tables on a thread of its own, so that no engine's thread waits. */
final class Discovery implements AutoCloseable {
  private static final long INTERVAL = TimeUnit.SECONDS.toNanos(1);

  private final ReadPlan plan;
  private final Sessions sessions;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(new DaemonThreads("discover"));
  private @Nullable CompletableFuture<Map<String, List<Split>>> round;
  private long nextRoundAt = Ticker.AT_ONCE;

  Discovery(ReadPlan plan) {
    this.plan = plan;
    this.sessions = new Sessions(plan.tables());
  }

  /** Gives the lineage the last round's listings, if they are in, and starts a round when due. */
  void exchange(EnumeratorState state) {
    if (round != null && round.isDone()) {
      try {
        round.join().forEach(state.lineage()::update);
      } catch (CompletionException e) {
        throw ConnectorException.from("list shards", Objects.requireNonNull(e.getCause()));
      }
      round = null;
    }
    if (round == null && Ticker.now() >= nextRoundAt) {
      nextRoundAt = Ticker.now() + INTERVAL;
      EnumeratorState known = state.copy();
      round = CompletableFuture.supplyAsync(() -> list(known), thread);
    }
  }

  private Map<String, List<Split>> list(EnumeratorState known) {
    Map<String, List<Split>> listings = new HashMap<>();
    plan.tables()
        .forEach((id, table) -> {
          if (!table.isBounded()) {
            RetryPolicy.Call<List<Split>> call =
                () -> sessions.of(id).discover(known.stateOf(id), known.lineage().knownNames(id));
            listings.put(id, plan.retries().call("list the shards of " + table.name(), call));
          }
        });
    return listings;
  }

  @Override
  public void close() {
    thread.shutdownNow();
    sessions.close();
  }
}
