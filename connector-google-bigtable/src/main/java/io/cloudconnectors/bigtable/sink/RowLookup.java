package io.cloudconnectors.bigtable.sink;

import com.google.common.collect.Maps;
import io.cloudconnectors.bigtable.client.TableClient;
import io.cloudconnectors.bigtable.codec.RowKey;
import io.cloudconnectors.bigtable.source.WholeRows;
import io.cloudconnectors.core.sink.Batch;
import io.cloudconnectors.core.sink.BatchLimits;
import io.cloudconnectors.core.sink.Entry;
import io.cloudconnectors.core.verify.Comparison;
import io.cloudconnectors.core.verify.Lookup;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import lombok.Getter;
import lombok.RequiredArgsConstructor;

/** Looks rows up with one ReadRows call, and compares each as it arrives with its entries. */
@RequiredArgsConstructor
final class RowLookup implements Lookup {
  /** A request takes 512 KiB, of which the filter may need 20. An entry is longer than its key. */
  @Getter
  private final BatchLimits limits =
      BatchLimits.builder().entries(2000).bytes(480 << 10).runs(true).build();

  private final TableClient client;
  private final StoredRow.Match match;

  @Override
  public Comparison[] compare(List<Entry> entries, Batch batch) throws IOException {
    List<RowChange> changes = new ArrayList<>(entries.size());
    Map<RowKey, Integer> runs = Maps.newHashMapWithExpectedSize(entries.size());
    LookupFilter filter = new LookupFilter();
    for (Entry entry : entries) {
      RowChange change = new RowChange(entry);
      runs.putIfAbsent(change.key(), changes.size());
      changes.add(change);
      filter.include(change);
    }
    Comparison[] comparisons = new Comparison[entries.size()];
    BiConsumer<Integer, StoredRow> compareRun =
        (start, stored) -> {
          for (int i = batch.endOfRun(start) - 1; i >= start; i--) {
            comparisons[i] = stored.compare(changes.get(i));
          }
        };
    WholeRows.read(
        client,
        runs.keySet(),
        match == StoredRow.Match.CELL ? filter.versions() : filter.newest(),
        (key, cells) -> {
          compareRun.accept(
              Objects.requireNonNull(
                  runs.remove(key), "the reply has a row that was not asked for"),
              new StoredRow(cells, match));
          return true;
        });
    StoredRow absent = new StoredRow(null, match);
    runs.values().forEach(start -> compareRun.accept(start, absent));
    return comparisons;
  }

  @Override
  public void close() {
    client.close();
  }
}
