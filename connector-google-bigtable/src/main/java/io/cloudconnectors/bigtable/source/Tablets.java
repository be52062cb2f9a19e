package io.cloudconnectors.bigtable.source;

import com.google.bigtable.v2.SampleRowKeysResponse;
import com.google.common.collect.ImmutableSortedMap;
import io.cloudconnectors.bigtable.client.RoutingCookies;
import io.cloudconnectors.bigtable.client.TableClient;
import io.cloudconnectors.bigtable.codec.RowKey;
import io.cloudconnectors.core.failure.ServiceFailure;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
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

  static List<Tablets> sample(TableClient client, List<KeyRange> ranges) {
    RoutingCookies cookies = new RoutingCookies();
    List<SampleRowKeysResponse> samples =
        client
            .address()
            .retries()
            .call(
                "sample the keys of " + client.address().name(), () -> samplesOf(client, cookies));
    List<Tablets> all = new ArrayList<>();
    int from = 0;
    for (KeyRange range : ranges) {
      // The ranges ascend, so the samples before this one matter to none that follows.
      while (from + 1 < samples.size()
          && key(samples.get(from + 1)).compareTo(range.start()) <= 0
          && !key(samples.get(from + 1)).isEmpty()) {
        from++;
      }
      all.add(of(samples.subList(from, samples.size()), range));
    }
    return all;
  }

  /** A lasting refusal leaves the ranges whole, which is slower to read and just as complete. */
  private static List<SampleRowKeysResponse> samplesOf(TableClient client, RoutingCookies cookies)
      throws ServiceFailure {
    try {
      return client.sampleRowKeys(cookies);
    } catch (ServiceFailure failure) {
      if (failure.mayPass()) {
        throw failure;
      }
      log.warn(
          "Reading {} with one split for each range, because sampling its keys failed: {}",
          client.address().name(),
          failure.getMessage());
      return Collections.emptyList();
    }
  }

  private static RowKey key(SampleRowKeysResponse sample) {
    return new RowKey(sample.getRowKey().toByteArray());
  }

  /** Shares about so many pieces among the ranges by their sizes, at least one for each. */
  static List<KeyRange> cut(List<Tablets> all, int pieces) {
    double total = all.stream().mapToDouble(tablets -> tablets.bytes + 1.0).sum();
    List<KeyRange> ranges = new ArrayList<>();
    for (Tablets tablets : all) {
      ranges.addAll(tablets.ranges((int) Math.ceil((tablets.bytes + 1.0) / total * pieces)));
    }
    return ranges;
  }

  /** Cuts at every sampled key. */
  static List<KeyRange> cutEverywhere(List<Tablets> all) {
    List<KeyRange> ranges = new ArrayList<>();
    all.forEach(tablets -> ranges.addAll(tablets.ranges(Integer.MAX_VALUE)));
    return ranges;
  }

  static Tablets of(List<SampleRowKeysResponse> samples, KeyRange range) {
    SortedMap<RowKey, Long> cuts = new TreeMap<>();
    long first = 0;
    long last = 0;
    for (SampleRowKeysResponse sample : samples) {
      RowKey key = key(sample);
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

  /** About how many of this range's bytes are in the other. */
  long bytesIn(KeyRange other) {
    return Math.max(
        0, (other.end().isEmpty() ? bytes : bytesBefore(other.end())) - bytesBefore(other.start()));
  }

  private long bytesBefore(RowKey key) {
    Map.Entry<RowKey, Long> cut = cuts.floorEntry(key);
    return !range.isBeforeEnd(key) ? bytes : cut == null ? 0 : cut.getValue();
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
