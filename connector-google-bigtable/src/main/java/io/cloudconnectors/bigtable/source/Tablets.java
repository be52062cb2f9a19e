package io.cloudconnectors.bigtable.source;

import com.google.bigtable.v2.SampleRowKeysResponse;
import com.google.common.collect.ImmutableSortedMap;
import io.cloudconnectors.bigtable.client.TableClient;
import io.cloudconnectors.bigtable.codec.RowKey;
import io.grpc.StatusRuntimeException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import lombok.extern.slf4j.Slf4j;

/** The places at which a range of a table can be cut, as Bigtable sampled them. */
@Slf4j
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
final class Tablets implements Serializable {
  private static final long serialVersionUID = 1L;

  private final KeyRange range;

  /** The keys inside the range, each with about how many bytes lie between its start and them. */
  private final ImmutableSortedMap<RowKey, Long> cuts;

  private final long bytes;

  /** A failure leaves the range whole: that is slower to read, and just as complete. */
  static Tablets sample(TableClient client, KeyRange range) {
    List<SampleRowKeysResponse> samples = new ArrayList<>();
    try {
      client.sampleRowKeys().forEachRemaining(samples::add);
    } catch (StatusRuntimeException e) {
      log.warn(
          "Reading {} as one split, because sampling its keys failed: {}",
          client.address().name(),
          TableClient.reason(e.getStatus()));
      samples.clear();
    }
    return of(samples, range);
  }

  static Tablets of(List<SampleRowKeysResponse> samples, KeyRange range) {
    SortedMap<RowKey, Long> cuts = new TreeMap<>();
    long first = 0;
    long last = 0;
    for (SampleRowKeysResponse sample : samples) {
      RowKey key = new RowKey(sample.getRowKey().toByteArray());
      last = sample.getOffsetBytes();
      // The empty key marks the table's end.
      if (key.isEmpty() || !range.isBeforeEnd(key)) {
        break;
      }
      if (key.compareTo(range.start()) <= 0) {
        first = last;
      } else {
        cuts.put(key, last - first);
      }
    }
    return new Tablets(range, ImmutableSortedMap.copyOfSorted(cuts), last - first);
  }

  /** Adjoining ranges that make up the whole: at most so many, and of about equal sizes. */
  List<KeyRange> ranges(int most) {
    List<KeyRange> ranges = new ArrayList<>();
    RowKey start = range.start();
    long before = 0;
    for (Map.Entry<RowKey, Long> cut : cuts.entrySet()) {
      int wanted = most - ranges.size();
      boolean large = cut.getValue() - before >= (bytes - before) / wanted;
      if (cuts.size() < most || (large && wanted > 1)) {
        ranges.add(new KeyRange(start, cut.getKey()));
        start = cut.getKey();
        before = cut.getValue();
      }
    }
    ranges.add(new KeyRange(start, range.end()));
    return ranges;
  }
}
