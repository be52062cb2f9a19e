package io.cloudconnectors.bigtable.standin;

import com.google.bigtable.v2.Mutation;
import com.google.bigtable.v2.ReadChangeStreamRequest;
import com.google.bigtable.v2.ReadChangeStreamResponse;
import com.google.bigtable.v2.ReadChangeStreamResponse.DataChange;
import com.google.bigtable.v2.RowRange;
import com.google.bigtable.v2.StreamContinuationToken;
import com.google.bigtable.v2.StreamPartition;
import com.google.protobuf.ByteString;
import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import io.grpc.Status;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import lombok.Setter;

/**
 * One table's change stream: its log, its partitions, and what each request is answered with. The
 * rules are those of the comments in bigtable.proto.
 *
 * <p>Keys are held as hex, which sorts as they do. A token gives, for each range of keys from its
 * start on, the index in the log at which that goes on.
 */
public final class MockChangeStream {
  /** It sorts after all hex. */
  private static final String END = "z";

  @Getter private final Duration retention;

  @Setter private volatile Instant enabledAt = Instant.now();
  private final List<DataChange> log = new ArrayList<>();
  private final NavigableSet<String> starts = new TreeSet<>(Set.of(""));
  private int expired;
  private int closes;

  MockChangeStream(Duration retention) {
    this.retention = retention;
  }

  private static String hex(ByteString key) {
    return HexFormat.of().formatHex(key.toByteArray());
  }

  private static String start(StreamPartition partition) {
    return hex(partition.getRowRange().getStartKeyClosed());
  }

  private static String end(StreamPartition partition) {
    return partition.getRowRange().getEndKeyOpen().isEmpty()
        ? END
        : hex(partition.getRowRange().getEndKeyOpen());
  }

  private static StreamPartition partition(String start, String end) {
    return StreamPartition.newBuilder()
        .setRowRange(
            RowRange.newBuilder()
                .setStartKeyClosed(ByteString.fromHex(start))
                .setEndKeyOpen(end.equals(END) ? ByteString.EMPTY : ByteString.fromHex(end)))
        .build();
  }

  private String endAfter(String start) {
    return Objects.requireNonNullElse(starts.higher(start), END);
  }

  synchronized List<StreamPartition> partitions() {
    return starts.stream().map(start -> partition(start, endAfter(start))).toList();
  }

  /** From now on the partitions begin at the table's start and at these keys. */
  public synchronized void partitionAt(Collection<String> keys) {
    starts.retainAll(Set.of(""));
    keys.forEach(key -> starts.add(hex(ByteString.copyFromUtf8(key))));
    notifyAll();
  }

  /** How many calls have been told that their partition has changed. */
  public synchronized int closes() {
    return closes;
  }

  /** Lets all changes so far age out. */
  public synchronized void expire() {
    expired = log.size();
  }

  /** Logs one atomic change. An empty cluster stands for garbage collection. */
  public synchronized void record(
      ByteString key, List<Mutation> mutations, String cluster, Instant commit) {
    DataChange.Builder change =
        DataChange.newBuilder()
            .setType(cluster.isEmpty() ? DataChange.Type.GARBAGE_COLLECTION : DataChange.Type.USER)
            .setSourceClusterId(cluster)
            .setRowKey(key)
            .setCommitTimestamp(
                Timestamps.fromMicros(ChronoUnit.MICROS.between(Instant.EPOCH, commit)));
    mutations.forEach(mutation -> change.addChunksBuilder().setMutation(mutation));
    log.add(change.build());
    notifyAll();
  }

  /** Checks a request, and gives the reading that answers it. */
  synchronized Reading open(ReadChangeStreamRequest request) {
    NavigableMap<String, Integer> positions = new TreeMap<>();
    if (request.hasStartTime()) {
      Instant start =
          Instant.EPOCH.plus(Timestamps.toMicros(request.getStartTime()), ChronoUnit.MICROS);
      require(
          !start.isAfter(Instant.now()) && !start.isBefore(enabledAt),
          "start_time must be in the past, and after the stream was enabled");
      require(
          start.isAfter(Instant.now().minus(retention)),
          "start_time is outside the retention period");
      positions.put(
          "",
          (int)
              log.stream()
                  .takeWhile(change ->
                      Timestamps.compare(change.getCommitTimestamp(), request.getStartTime()) < 0)
                  .count());
    } else {
      String reached = start(request.getPartition());
      for (StreamContinuationToken token :
          request.getContinuationTokens().getTokensList().stream()
              .sorted(Comparator.comparing(each -> start(each.getPartition())))
              .toList()) {
        require(
            start(token.getPartition()).equals(reached),
            "The tokens must exactly cover the partition");
        NavigableMap<String, Integer> own = new TreeMap<>();
        Stream.of(token.getToken().split(","))
            .map(part -> part.split("="))
            .forEach(part -> own.put(part[0], Integer.valueOf(part[1])));
        positions.put(reached, own.floorEntry(reached).getValue());
        positions.putAll(own.subMap(reached, end(token.getPartition())));
        reached = end(token.getPartition());
      }
      require(
          reached.equals(end(request.getPartition())),
          "The tokens must exactly cover the partition");
    }
    require(
        Collections.min(positions.values()) >= expired,
        "The position is outside the retention period");
    return new Reading(request, positions);
  }

  private static void require(boolean holds, String message) {
    if (!holds) {
      throw Status.INVALID_ARGUMENT.withDescription(message).asRuntimeException();
    }
  }

  /** The records of one call. */
  @RequiredArgsConstructor
  final class Reading {
    private final ReadChangeStreamRequest request;
    private final NavigableMap<String, Integer> positions;
    private int index;
    private long heartbeatAt = System.nanoTime();

    /** Waits for the next record, whole. It returns null if the caller has gone. */
    ReadChangeStreamResponse next(BooleanSupplier cancelled) throws InterruptedException {
      String from = start(request.getPartition());
      String to = end(request.getPartition());
      synchronized (MockChangeStream.this) {
        while (!cancelled.getAsBoolean()) {
          if (request.hasEndTime()) {
            return ReadChangeStreamResponse.newBuilder()
                .setCloseStream(ReadChangeStreamResponse.CloseStream.getDefaultInstance())
                .build();
          }
          if (!starts.contains(from) || !endAfter(from).equals(to)) {
            return close(from, to);
          }
          while (index < log.size()) {
            DataChange change = log.get(index++);
            String key = hex(change.getRowKey());
            if (key.compareTo(from) >= 0
                && key.compareTo(to) < 0
                && index > positions.floorEntry(key).getValue()) {
              return ReadChangeStreamResponse.newBuilder()
                  .setDataChange(
                      change.toBuilder()
                          .setDone(true)
                          .setToken(token())
                          .setEstimatedLowWatermark(change.getCommitTimestamp()))
                  .build();
            }
          }
          if (System.nanoTime() - heartbeatAt
              >= (request.hasHeartbeatDuration()
                  ? Durations.toNanos(request.getHeartbeatDuration())
                  : 5_000_000_000L)) {
            heartbeatAt = System.nanoTime();
            ReadChangeStreamResponse.Builder heartbeat = ReadChangeStreamResponse.newBuilder();
            heartbeat
                .getHeartbeatBuilder()
                .setEstimatedLowWatermark(Timestamps.now())
                .getContinuationTokenBuilder()
                .setPartition(request.getPartition())
                .setToken(token());
            return heartbeat.build();
          }
          MockChangeStream.this.wait(500);
        }
        return null;
      }
    }

    private String token() {
      return positions.entrySet().stream()
          .map(range -> range.getKey() + "=" + Math.max(index, range.getValue()))
          .collect(Collectors.joining(","));
    }

    /**
     * It is the answer to any range that is no partition now. A plain split comes in the older form
     * too, without new partitions.
     */
    private ReadChangeStreamResponse close(String from, String to) {
      ReadChangeStreamResponse.Builder response = ReadChangeStreamResponse.newBuilder();
      ReadChangeStreamResponse.CloseStream.Builder close = response.getCloseStreamBuilder();
      close.getStatusBuilder().setCode(Status.Code.OUT_OF_RANGE.value());
      for (String start : starts.subSet(starts.floor(from), to)) {
        close
            .addNewPartitions(partition(start, endAfter(start)))
            .addContinuationTokensBuilder()
            .setToken(token())
            .setPartition(
                partition(
                    Collections.max(List.of(start, from)),
                    Collections.min(List.of(endAfter(start), to))));
      }
      if (closes++ % 2 == 0
          && close.getContinuationTokensList().stream()
              .map(StreamContinuationToken::getPartition)
              .toList()
              .equals(close.getNewPartitionsList())) {
        close.clearNewPartitions();
      }
      return response.build();
    }
  }
}
