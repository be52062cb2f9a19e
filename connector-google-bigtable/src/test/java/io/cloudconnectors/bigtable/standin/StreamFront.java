package io.cloudconnectors.bigtable.standin;

import com.google.bigtable.v2.BigtableGrpc;
import com.google.bigtable.v2.GenerateInitialChangeStreamPartitionsRequest;
import com.google.bigtable.v2.GenerateInitialChangeStreamPartitionsResponse;
import com.google.bigtable.v2.MutateRowsRequest;
import com.google.bigtable.v2.MutateRowsResponse;
import com.google.bigtable.v2.Mutation;
import com.google.bigtable.v2.ReadChangeStreamRequest;
import com.google.bigtable.v2.ReadChangeStreamResponse;
import com.google.bigtable.v2.ReadChangeStreamResponse.DataChange;
import com.google.bigtable.v2.ReadRowsRequest;
import com.google.bigtable.v2.ReadRowsResponse;
import com.google.bigtable.v2.RowSet;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Streams;
import com.google.protobuf.ByteString;
import io.cloudconnectors.core.standin.FaultInjector;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import lombok.Getter;
import lombok.RequiredArgsConstructor;

/** Serves change streams, which the emulator lacks, and logs the writes to tables that have one. */
@RequiredArgsConstructor
final class StreamFront {
  /** The name of an app profile that routes to any cluster. */
  static final String MULTI_CLUSTER = "anywhere";

  private final BigtableGrpc.BigtableBlockingStub emulator;
  private final FaultInjector injector;

  /** They are held by their tables' full names. */
  @Getter private final Map<String, MockChangeStream> streams = new ConcurrentHashMap<>();

  /**
   * Applies entries that are known to be valid. A row's deletion is logged as that of each family
   * in which it had data.
   */
  List<MutateRowsResponse> apply(MutateRowsRequest request) {
    MockChangeStream stream = streams.get(request.getTableName());
    if (stream == null) {
      return ImmutableList.copyOf(emulator.mutateRows(request));
    }
    synchronized (stream) {
      List<List<Mutation>> logged =
          request.getEntriesList().stream()
              .map(entry ->
                  entry.getMutationsList().stream()
                      .flatMap(mutation ->
                          mutation.hasDeleteFromRow()
                              ? familyDeletions(request.getTableName(), entry.getRowKey())
                              : Stream.of(mutation))
                      .toList())
              .toList();
      List<MutateRowsResponse> responses = ImmutableList.copyOf(emulator.mutateRows(request));
      for (int i = 0; i < logged.size(); i++) {
        if (!logged.get(i).isEmpty()) {
          stream.record(
              request.getEntries(i).getRowKey(), logged.get(i), "cluster-a", Instant.now());
        }
      }
      return responses;
    }
  }

  private Stream<Mutation> familyDeletions(String table, ByteString key) {
    return Streams.stream(
            emulator.readRows(
                ReadRowsRequest.newBuilder()
                    .setTableName(table)
                    .setRows(RowSet.newBuilder().addRowKeys(key))
                    .build()))
        .flatMap(response -> response.getChunksList().stream())
        .filter(ReadRowsResponse.CellChunk::hasFamilyName)
        .map(chunk -> chunk.getFamilyName().getValue())
        .distinct()
        .map(family ->
            Mutation.newBuilder()
                .setDeleteFromFamily(Mutation.DeleteFromFamily.newBuilder().setFamilyName(family))
                .build());
  }

  private MockChangeStream streamOf(String table, String profile) {
    if (profile.equals(MULTI_CLUSTER) || !streams.containsKey(table)) {
      throw Status.FAILED_PRECONDITION
          .withDescription(
              streams.containsKey(table)
                  ? "Single cluster routing must be configured"
                  : "The table has no change stream")
          .asRuntimeException();
    }
    return streams.get(table);
  }

  void listPartitions(
      GenerateInitialChangeStreamPartitionsRequest request,
      StreamObserver<GenerateInitialChangeStreamPartitionsResponse> reply) {
    try {
      streamOf(request.getTableName(), request.getAppProfileId())
          .partitions()
          .forEach(partition ->
              reply.onNext(
                  GenerateInitialChangeStreamPartitionsResponse.newBuilder()
                      .setPartition(partition)
                      .build()));
      reply.onCompleted();
    } catch (StatusRuntimeException e) {
      reply.onError(e);
    }
  }

  /** Each call has a virtual thread, since there may be a thousand. */
  void read(
      ReadChangeStreamRequest request, ServerCallStreamObserver<ReadChangeStreamResponse> reply) {
    AtomicBoolean cancelled = new AtomicBoolean();
    reply.setOnCancelHandler(() -> cancelled.set(true));
    Thread.startVirtualThread(() -> {
      try (FaultInjector.Call call = injector.begin()) {
        if (call.fate() == FaultInjector.Fate.FAIL || call.fate() == FaultInjector.Fate.THROTTLE) {
          throw Status.UNAVAILABLE.asRuntimeException();
        }
        send(
            streamOf(request.getTableName(), request.getAppProfileId()).open(request),
            new Random(call.draw(Integer.MAX_VALUE)),
            cancelled::get,
            reply);
        reply.onCompleted();
      } catch (StatusRuntimeException e) {
        reply.onError(e);
      } catch (InterruptedException closing) {
        Thread.currentThread().interrupt();
      }
    });
  }

  /** A call may be aborted at any message, also inside a record, as that of a slow reader is. */
  private void send(
      MockChangeStream.Reading reading,
      Random random,
      BooleanSupplier cancelled,
      StreamObserver<ReadChangeStreamResponse> reply)
      throws InterruptedException {
    for (ReadChangeStreamResponse record = reading.next(cancelled);
        record != null;
        record = record.hasCloseStream() ? null : reading.next(cancelled)) {
      for (ReadChangeStreamResponse message :
          record.hasDataChange() ? cut(record.getDataChange(), random) : List.of(record)) {
        if (random.nextDouble() < injector.faults().dropRate() / 2) {
          throw Status.ABORTED.withDescription("The reader is too slow").asRuntimeException();
        }
        reply.onNext(message);
      }
    }
  }

  /**
   * A record may break between mutations and inside a value. Only its last message has the token.
   */
  private static List<ReadChangeStreamResponse> cut(DataChange whole, Random random) {
    List<DataChange.Builder> messages =
        new ArrayList<>(
            List.of(
                whole.toBuilder()
                    .clearChunks()
                    .clearDone()
                    .clearToken()
                    .clearEstimatedLowWatermark()));
    for (ReadChangeStreamResponse.MutationChunk chunk : whole.getChunksList()) {
      if (messages.getLast().getChunksCount() > 0 && random.nextInt(4) == 0) {
        messages.add(DataChange.newBuilder().setType(DataChange.Type.CONTINUATION));
      }
      int size = chunk.getMutation().getSetCell().getValue().size();
      if (size < 2 || random.nextInt(4) > 0) {
        messages.getLast().addChunks(chunk);
      } else {
        int middle = random.nextInt(1, size);
        messages.getLast().addChunks(piece(chunk, 0, middle));
        messages.add(
            DataChange.newBuilder()
                .setType(DataChange.Type.CONTINUATION)
                .addChunks(piece(chunk, middle, size)));
      }
    }
    messages
        .getLast()
        .setDone(true)
        .setToken(whole.getToken())
        .setEstimatedLowWatermark(whole.getEstimatedLowWatermark());
    return messages.stream()
        .map(message -> ReadChangeStreamResponse.newBuilder().setDataChange(message).build())
        .toList();
  }

  private static ReadChangeStreamResponse.MutationChunk piece(
      ReadChangeStreamResponse.MutationChunk chunk, int from, int to) {
    ByteString value = chunk.getMutation().getSetCell().getValue();
    ReadChangeStreamResponse.MutationChunk.Builder piece = chunk.toBuilder();
    piece.getMutationBuilder().getSetCellBuilder().setValue(value.substring(from, to));
    piece
        .getChunkInfoBuilder()
        .setChunkedValueSize(value.size())
        .setChunkedValueOffset(from)
        .setLastChunk(to == value.size());
    return piece.build();
  }
}
