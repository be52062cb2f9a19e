package io.cloudconnectors.bench.bigtable;

import com.google.bigtable.admin.v2.ChangeStreamConfig;
import com.google.bigtable.admin.v2.ColumnFamily;
import com.google.bigtable.admin.v2.GetTableRequest;
import com.google.bigtable.admin.v2.Table;
import com.google.bigtable.v2.ReadChangeStreamRequest;
import com.google.bigtable.v2.ReadRowsRequest;
import com.google.bigtable.v2.RowFilter;
import com.google.bigtable.v2.RowRange;
import com.google.bigtable.v2.SampleRowKeysRequest;
import com.google.bigtable.v2.SampleRowKeysResponse;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.util.Durations;
import io.cloudconnectors.bench.Calls;
import io.cloudconnectors.bench.Server;
import io.cloudconnectors.bench.Verdict;
import io.cloudconnectors.core.proto.ProtoReader;
import io.cloudconnectors.testkit.Rows;
import io.cloudconnectors.testkit.Shape;
import io.grpc.HandlerRegistry;
import io.grpc.MethodDescriptor;
import io.grpc.ServerMethodDefinition;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.ServerCalls;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tables with one family, with the calls that describe, write, scan and follow them. */
final class BigtableServer extends HandlerRegistry implements Server {
  static final String TABLE = "bench";

  /** The same rows with numbers as text. */
  static final String TEXT = "text";

  /** Written, the same rows cell by cell; read, as many cells as the others have rows. */
  static final String CELLS = "cells";

  /** It holds the rows that are expected of the others. */
  static final String FILLED = "filled";

  private static final Rows NONE = new Rows(Shape.LEDGER, 0);
  private static final byte[] DESCRIPTION =
      Table.newBuilder()
          .setChangeStreamConfig(
              ChangeStreamConfig.newBuilder().setRetentionPeriod(Durations.fromDays(1)))
          .putColumnFamilies(Cells.FAMILY, ColumnFamily.getDefaultInstance())
          .build()
          .toByteArray();

  private final Calls calls;
  private final Rows expected;
  private final Rows held;

  // By table. Each is made when a job first asks about it, which is before the clock starts.
  private final Map<String, Mutations> mutations = new ConcurrentHashMap<>();
  private final Map<String, Pages> pages = new ConcurrentHashMap<>();

  private final ChangeLog changes;
  private volatile String written = TABLE;
  private final io.grpc.Server listener;

  private BigtableServer(Rows expected, Rows held, Rows changed, Calls calls) throws IOException {
    this.changes = new ChangeLog(changed);
    this.calls = calls;
    this.expected = expected;
    this.held = held;
    mutations(TABLE);
    pages(TABLE);
    listener =
        NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
            .maxInboundMessageSize(256 << 20)
            .permitKeepAliveTime(10, TimeUnit.SECONDS)
            .fallbackHandlerRegistry(this)
            .build()
            .start();
  }

  static Server expecting(Rows rows, Calls calls) throws IOException {
    return new BigtableServer(rows, NONE, NONE, calls);
  }

  static Server holding(Rows rows, Calls calls) throws IOException {
    return new BigtableServer(NONE, rows, NONE, calls);
  }

  static Server copying(Rows rows, Calls calls) throws IOException {
    return new BigtableServer(rows, rows, NONE, calls);
  }

  static Server streaming(Rows rows, Calls calls) throws IOException {
    return new BigtableServer(NONE, NONE, rows, calls);
  }

  private Mutations mutations(String table) {
    return mutations.computeIfAbsent(
        table, name -> new Mutations(expected, cells(expected, name), name.equals(CELLS)));
  }

  private Pages pages(String table) {
    return pages.computeIfAbsent(
        table,
        name -> {
          if (name.equals(FILLED)) {
            return new Pages(cells(expected, name), expected.keys(), expected::newest);
          }
          Cells cells = cells(held, name);
          return name.equals(CELLS)
              ? CellTable.pages(held, cells)
              : new Pages(cells, held.count(), held::row);
        });
  }

  private static Cells cells(Rows rows, String table) {
    return new Cells(rows.shape().rowType(), table.equals(TEXT));
  }

  /** A view holds its whole table. */
  private static String tableId(String tableOrView) {
    return tableOrView.replaceFirst(".*/tables/([^/]*).*", "$1");
  }

  @Override
  public ServerMethodDefinition<?, ?> lookupMethod(String name, @Nullable String authority) {
    MethodDescriptor<byte[], byte[]> method =
        MethodDescriptor.newBuilder(new Verbatim(), new Verbatim())
            .setType(MethodDescriptor.MethodType.SERVER_STREAMING)
            .setFullMethodName(name)
            .build();
    return ServerMethodDefinition.create(
        method,
        ServerCalls.asyncServerStreamingCall((request, reply) -> {
          try {
            stream(
                answer(name.substring(name.indexOf('/') + 1), request),
                (ServerCallStreamObserver<byte[]>) reply);
          } catch (InvalidProtocolBufferException | StatusRuntimeException e) {
            reply.onError(e);
          }
        }));
  }

  private Iterator<byte[]> answer(String method, byte[] request)
      throws InvalidProtocolBufferException {
    return switch (method) {
      case "MutateRows" -> List.of(write(request)).iterator();
      case "ReadRows" -> read(ReadRowsRequest.parseFrom(request));
      case "SampleRowKeys" -> sample(SampleRowKeysRequest.parseFrom(request));
      case "GenerateInitialChangeStreamPartitions" -> changes.partitions();
      case "ReadChangeStream" -> changes.read(ReadChangeStreamRequest.parseFrom(request), calls);
      case "GetTable" -> describe(GetTableRequest.parseFrom(request));
      default -> throw Status.UNIMPLEMENTED.withDescription(method).asRuntimeException();
    };
  }

  private Iterator<byte[]> sample(SampleRowKeysRequest request) {
    return pages(tableId(request.getTableName() + request.getAuthorizedViewName()))
        .samples()
        .stream()
        .map(SampleRowKeysResponse::toByteArray)
        .iterator();
  }

  private Iterator<byte[]> describe(GetTableRequest request) {
    if (tableId(request.getName()).equals(FILLED)) {
      pages(FILLED);
    } else {
      mutations(tableId(request.getName()));
    }
    return List.of(DESCRIPTION).iterator();
  }

  private byte[] write(byte[] request) {
    long due = calls.begin();
    // Every client begins a request with the table's name.
    ProtoReader header = new ProtoReader(request, 0);
    header.tag();
    written = tableId(header.text());
    if (!calls.allowance().admits()) {
      calls.end(due);
      throw Status.RESOURCE_EXHAUSTED.withDescription("At capacity").asRuntimeException();
    }
    byte[] response = mutations(written).apply(request, calls.allowance());
    calls.end(due);
    return response;
  }

  /** The latency comes before a stream's first response. */
  private Iterator<byte[]> read(ReadRowsRequest request) {
    if (request.getRows().getRowKeysCount() > 0) {
      long due = calls.begin();
      byte[] response =
          pages(FILLED).lookUp(request.getRows().getRowKeysList(), labels(request.getFilter()));
      calls.end(due);
      return List.of(response).iterator();
    }
    // Only a sample has a limit. It is part of the job's start, and moves no rows.
    boolean sample = request.getRowsLimit() > 0;
    if (sample) {
      calls.pause();
    } else {
      calls.end(calls.begin());
    }
    boolean labelled = labels(request.getFilter());
    RowRange range =
        request.getRows().getRowRangesList().stream()
            .findFirst()
            .orElse(RowRange.getDefaultInstance());
    return pages(tableId(request.getTableName() + request.getAuthorizedViewName()))
        .of(range)
        .stream()
        .limit(sample ? 1 : Long.MAX_VALUE)
        .map(page ->
            tableId(request.getTableName()).equals(FILLED) ? page.keys() : page.response(labelled))
        .iterator();
  }

  private static boolean labels(RowFilter filter) {
    return filter.hasApplyLabelTransformer()
        || Stream.concat(
                filter.getChain().getFiltersList().stream(),
                filter.getInterleave().getFiltersList().stream())
            .anyMatch(BigtableServer::labels);
  }

  /** Sends as fast as the client takes. */
  private static void stream(Iterator<byte[]> responses, ServerCallStreamObserver<byte[]> reply) {
    AtomicBoolean done = new AtomicBoolean();
    Runnable pump =
        () -> {
          while (reply.isReady() && responses.hasNext()) {
            reply.onNext(responses.next());
          }
          if (!responses.hasNext() && !done.getAndSet(true)) {
            reply.onCompleted();
          }
        };
    reply.setOnReadyHandler(pump);
    pump.run();
  }

  @Override
  public int port() {
    return listener.getPort();
  }

  @Override
  public Verdict audit() {
    return mutations(written).audit();
  }

  @Override
  public void close() {
    listener.shutdownNow();
  }

  private static final class Verbatim implements MethodDescriptor.Marshaller<byte[]> {
    @Override
    public InputStream stream(byte[] message) {
      return new ByteArrayInputStream(message);
    }

    @Override
    public byte[] parse(InputStream message) {
      try {
        byte[] bytes = new byte[message.available()];
        message.readNBytes(bytes, 0, bytes.length);
        return bytes;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
