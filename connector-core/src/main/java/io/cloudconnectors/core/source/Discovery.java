package io.cloudconnectors.core.source;

import io.cloudconnectors.core.ConnectorException;
import io.cloudconnectors.core.Daemons;
import io.cloudconnectors.core.Patience;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Lists the splits of endless tables on a thread of its own, so that no engine's thread waits. */
final class Discovery implements AutoCloseable {
  private static final long INTERVAL = TimeUnit.SECONDS.toNanos(1);

  private final Map<String, SourceTable> tables;
  private final Sessions sessions;
  private final long timeoutMillis;
  private final ExecutorService thread = Executors.newSingleThreadExecutor(new Daemons("discover"));
  private @Nullable CompletableFuture<Map<String, List<Split>>> round;
  private long startedAt = System.nanoTime() - INTERVAL;

  Discovery(Map<String, SourceTable> tables, long timeoutMillis) {
    this.tables = tables;
    this.sessions = new Sessions(tables);
    this.timeoutMillis = timeoutMillis;
  }

  /** Gives the lineage the last round's listings, if they are in, and starts a round when due. */
  void exchange(Lineage lineage) {
    if (round != null && round.isDone()) {
      try {
        round.join().forEach(lineage::update);
      } catch (CompletionException e) {
        throw ConnectorException.from("list shards", Objects.requireNonNull(e.getCause()));
      }
      round = null;
    }
    if (round == null && System.nanoTime() - startedAt >= INTERVAL) {
      startedAt = System.nanoTime();
      Map<String, Set<String>> known = new HashMap<>();
      tables.forEach((id, table) -> {
        if (!table.isBounded()) {
          known.put(id, lineage.knownNames(id));
        }
      });
      round = CompletableFuture.supplyAsync(() -> list(known), thread);
    }
  }

  private Map<String, List<Split>> list(Map<String, Set<String>> known) {
    Map<String, List<Split>> listings = new HashMap<>();
    known.forEach((id, names) -> {
      Patience patience =
          Patience.ofRead("list the shards of " + sessions.table(id).name(), timeoutMillis);
      listings.put(id, patience.call(() -> sessions.of(id).discover(names)));
    });
    return listings;
  }

  @Override
  public void close() {
    thread.shutdownNow();
    sessions.close();
  }
}
