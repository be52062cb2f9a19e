package io.cloudconnectors.bigtable.standin;

import com.google.bigtable.admin.v2.ColumnFamily;
import com.google.bigtable.v2.BigtableGrpc;
import com.google.bigtable.v2.GenerateInitialChangeStreamPartitionsRequest;
import com.google.bigtable.v2.GenerateInitialChangeStreamPartitionsResponse;
import com.google.bigtable.v2.MutateRowsRequest;
import com.google.bigtable.v2.MutateRowsResponse;
import com.google.bigtable.v2.ReadChangeStreamRequest;
import com.google.bigtable.v2.ReadChangeStreamResponse;
import com.google.bigtable.v2.ReadRowsRequest;
import com.google.bigtable.v2.ReadRowsResponse;
import com.google.bigtable.v2.ReadRowsResponse.CellChunk;
import com.google.bigtable.v2.SampleRowKeysRequest;
import com.google.bigtable.v2.SampleRowKeysResponse;
import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.rpc.ErrorInfo;
import io.cloudconnectors.core.standin.FaultInjector;
import io.cloudconnectors.core.standin.FaultInjector.Call;
import io.cloudconnectors.core.standin.FaultInjector.Fate;
import io.grpc.Channel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Bigtable's data API in front of the emulator: the service's limits, and its faults. */
final class DataFront extends BigtableGrpc.BigtableImplBase {
  private static final int RESPONSE_BYTES = 1 << 20;
  private static final int NEIGHBOURS = 100;

  private final BigtableGrpc.BigtableBlockingStub emulator;
  private final FaultInjector injector;
  private final AdminFront tables;
  private final StreamFront streams;
  private final Supplier<Quirks> quirks;
  private final AtomicInteger idleStreams = new AtomicInteger();

  DataFront(
      Channel emulator,
      FaultInjector injector,
      AdminFront tables,
      StreamFront streams,
      Supplier<Quirks> quirks) {
    this.emulator = BigtableGrpc.newBlockingStub(emulator);
    this.injector = injector;
    this.tables = tables;
    this.streams = streams;
    this.quirks = quirks;
  }

  int idleStreams() {
    return idleStreams.get();
  }

  @Override
  public void sampleRowKeys(
      SampleRowKeysRequest request, StreamObserver<SampleRowKeysResponse> reply) {
    try {
      if (quirks.get().samplingDenied()) {
        throw Status.PERMISSION_DENIED.asRuntimeException();
      }
      if (quirks.get().tablets() == null) {
        emulator.sampleRowKeys(Views.resolve(request)).forEachRemaining(reply::onNext);
      } else {
        long offset = 0;
        for (ByteString key : quirks.get().tablets()) {
          offset += 1 << 20;
          reply.onNext(
              SampleRowKeysResponse.newBuilder().setRowKey(key).setOffsetBytes(offset).build());
        }
      }
      reply.onCompleted();
    } catch (StatusRuntimeException e) {
      reply.onError(e);
    }
  }

  @Override
  public void generateInitialChangeStreamPartitions(
      GenerateInitialChangeStreamPartitionsRequest request,
      StreamObserver<GenerateInitialChangeStreamPartitionsResponse> reply) {
    streams.listPartitions(request, reply);
  }

  @Override
  public void readChangeStream(
      ReadChangeStreamRequest request, StreamObserver<ReadChangeStreamResponse> reply) {
    streams.read(request, (ServerCallStreamObserver<ReadChangeStreamResponse>) reply);
  }

  @Override
  public void mutateRows(MutateRowsRequest request, StreamObserver<MutateRowsResponse> reply) {
    serve(
        reply,
        call -> {
          ServiceLimits.check(request);
          if (call.fate() == Fate.LATE) {
            call.applyLate(() -> apply(Views.resolve(request), call));
            throw cut();
          }
          MutateRowsResponse response = apply(Views.resolve(request), call);
          call.delay();
          if (call.fate() == Fate.DROP_REPLY) {
            throw cut();
          }
          reply.onNext(response);
        });
  }

  /**
   * The entries of one request apply in any order, even those of one row. An entry that is refused
   * for its content takes its neighbours with it, and they are reported with its error.
   */
  private MutateRowsResponse apply(MutateRowsRequest request, Call call) {
    Map<String, ColumnFamily> families = tables.families(request.getTableName());
    // A change of the families has reached the data servers only when it has ended.
    Map<String, ColumnFamily> served =
        tables.isChanging(request.getTableName()) ? Map.of() : families;
    List<Status> statuses = new ArrayList<>();
    request.getEntriesList().forEach(entry -> statuses.add(judge(entry, served, call)));
    List<Integer> order = new ArrayList<>(IntStream.range(0, statuses.size()).boxed().toList());
    Collections.shuffle(order, new Random(call.draw(Integer.MAX_VALUE)));
    MutateRowsRequest.Builder accepted = request.toBuilder().clearEntries();
    MutateRowsResponse.Builder response = MutateRowsResponse.newBuilder();
    for (int index : order) {
      int first = index - index % NEIGHBOURS;
      Status status =
          statuses.subList(first, Math.min(first + NEIGHBOURS, statuses.size())).stream()
              .filter(other -> other.getCode() == Status.Code.INVALID_ARGUMENT)
              .findFirst()
              .orElse(statuses.get(index));
      if (status.isOk()) {
        accepted.addEntries(request.getEntries(index));
      }
      response
          .addEntriesBuilder()
          .setIndex(index)
          .setStatus(StatusProto.fromStatusAndTrailers(status, null));
    }
    if (accepted.getEntriesCount() > 0) {
      streams.apply(accepted.build()).forEach(DataFront::requireApplied);
    }
    return response.build();
  }

  private static void requireApplied(MutateRowsResponse response) {
    for (MutateRowsResponse.Entry entry : response.getEntriesList()) {
      if (entry.getStatus().getCode() != 0) {
        throw Status.DATA_LOSS
            .withDescription("The emulator refused an entry: " + entry.getStatus().getMessage())
            .asRuntimeException();
      }
    }
  }

  private Status judge(
      MutateRowsRequest.Entry entry, Map<String, ColumnFamily> families, Call call) {
    try {
      ServiceLimits.check(entry, families);
    } catch (StatusRuntimeException refused) {
      return refused.getStatus();
    }
    if (entry.getRowKey().equals(ByteString.copyFromUtf8(injector.faults().poisonId()))) {
      return Status.INVALID_ARGUMENT.withDescription("The row's content is not accepted");
    }
    if (call.refusesEntry()) {
      return List.of(Status.UNAVAILABLE, Status.DEADLINE_EXCEEDED, Status.ABORTED)
          .get(call.draw(3));
    }
    return Status.OK;
  }

  @Override
  public void readRows(ReadRowsRequest request, StreamObserver<ReadRowsResponse> observer) {
    ServerCallStreamObserver<ReadRowsResponse> reply =
        (ServerCallStreamObserver<ReadRowsResponse>) observer;
    serve(
        reply,
        call -> {
          ServiceLimits.check(request);
          Thread.sleep(quirks.get().silence());
          stream(emulator.readRows(Views.resolve(request)), call, reply);
        });
  }

  /** Responses end anywhere, also inside a row, and so does a stream that is cut. */
  private void stream(
      Iterator<ReadRowsResponse> rows, Call call, ServerCallStreamObserver<ReadRowsResponse> reply)
      throws InterruptedException {
    Random random = new Random(call.draw(Integer.MAX_VALUE));
    long chunksLeft = call.fate() == Fate.DROP_REPLY ? random.nextInt(300) : Long.MAX_VALUE;
    ReadRowsResponse.Builder response = ReadRowsResponse.newBuilder();
    long bytes = 0;
    while (rows.hasNext()) {
      ReadRowsResponse row = rows.next();
      if (row.getSerializedSize() > quirks.get().maxRowBytes()) {
        send(response, reply);
        throw tooLarge(row.getChunks(0).getRowKey());
      }
      for (CellChunk chunk : Chunker.rechunk(row.getChunksList(), random::nextInt)) {
        if (chunksLeft-- == 0) {
          send(response, reply);
          throw cut();
        }
        response.addChunks(chunk);
        bytes += chunk.getValue().size();
        if (response.getChunksCount() == quirks.get().chunksPerResponse()
            || bytes > RESPONSE_BYTES) {
          send(response, reply);
          bytes = 0;
        }
      }
    }
    send(response, reply);
    if (call.fate() == Fate.DROP_REPLY) {
      throw cut();
    }
  }

  private void send(
      ReadRowsResponse.Builder response, ServerCallStreamObserver<ReadRowsResponse> reply)
      throws InterruptedException {
    long deadline = System.nanoTime() + quirks.get().idleTimeout().toNanos();
    while (!reply.isReady() && !reply.isCancelled()) {
      if (System.nanoTime() - deadline > 0) {
        idleStreams.incrementAndGet();
        throw Status.DEADLINE_EXCEEDED.withDescription("The reader stalled").asRuntimeException();
      }
      Thread.sleep(2);
    }
    reply.onNext(response.build());
    response.clear();
  }

  private interface Work {
    void run(Call call) throws InterruptedException;
  }

  private void serve(StreamObserver<?> reply, Work work) {
    try (Call call = injector.begin()) {
      switch (call.fate()) {
        case THROTTLE -> throw Status.RESOURCE_EXHAUSTED.asRuntimeException();
        case FAIL -> throw Status.UNAVAILABLE.asRuntimeException();
        default -> work.run(call);
      }
    } catch (StatusRuntimeException e) {
      reply.onError(e);
      return;
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
      return;
    }
    reply.onCompleted();
  }

  private static StatusRuntimeException cut() {
    return Status.INTERNAL
        .withDescription("RST_STREAM closed stream. HTTP/2 error code: INTERNAL_ERROR")
        .asRuntimeException();
  }

  private static StatusRuntimeException tooLarge(ByteString key) {
    ErrorInfo info =
        ErrorInfo.newBuilder()
            .setReason("LargeRowReadError")
            .putMetadata(
                "rowKeyBase64Encoded", Base64.getEncoder().encodeToString(key.toByteArray()))
            .build();
    return StatusProto.toStatusRuntimeException(
        com.google.rpc.Status.newBuilder()
            .setCode(Status.Code.FAILED_PRECONDITION.value())
            .setMessage("Read returned a row that exceeds the limit of 256 MiB")
            .addDetails(Any.pack(info))
            .build());
  }
}
