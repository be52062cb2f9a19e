package io.cloudconnectors.bigtable.client;

import com.google.api.gax.grpc.GrpcTransportChannel;
import com.google.bigtable.v2.BigtableGrpc;
import com.google.bigtable.v2.GenerateInitialChangeStreamPartitionsRequest;
import com.google.bigtable.v2.ReadChangeStreamRequest;
import com.google.bigtable.v2.RowRange;
import com.google.common.collect.Streams;
import com.google.common.util.concurrent.MoreExecutors;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.grpc.ClientInterceptor;
import io.grpc.ClientInterceptors;
import io.grpc.MethodDescriptor;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ClientCalls;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** The calls that read one table's change stream. Each is one attempt. Thread-safe. */
@RequiredArgsConstructor(access = AccessLevel.PACKAGE)
public final class ChangeStreams {
  private static final MethodDescriptor<ReadChangeStreamRequest, byte[]> READ =
      BigtableGrpc.getReadChangeStreamMethod().toBuilder(
              BigtableGrpc.getReadChangeStreamMethod().getRequestMarshaller(),
              new TableClient.Verbatim())
          .build();

  /** Google does not document it. The service's own message is shown before this. */
  private static final String PERMISSION = "the permission to read change streams";

  private final TableClient table;
  private final Connection connection;
  private final ClientInterceptor routing;

  /** The partitions as they are now. */
  public List<RowRange> partitions() throws ServiceFailure {
    GenerateInitialChangeStreamPartitionsRequest request =
        GenerateInitialChangeStreamPartitionsRequest.newBuilder()
            .setTableName(table.address().path())
            .setAppProfileId(table.address().appProfile())
            .build();
    try {
      return Streams.stream(
              ClientCalls.blockingServerStreamingCall(
                  ClientInterceptors.intercept(connection.channel(), routing),
                  BigtableGrpc.getGenerateInitialChangeStreamPartitionsMethod(),
                  table.oneAttempt(),
                  request))
          .map(response -> response.getPartition().getRowRange())
          .collect(Collectors.toList());
    } catch (StatusRuntimeException e) {
      throw table.failure(e, PERMISSION);
    }
  }

  /** Opens a partition's stream of encoded responses. */
  public Call open(ReadChangeStreamRequest request) {
    GrpcTransportChannel channel = connection.takeStreamChannel();
    return new Call(
        channel,
        new Responses(
            ClientInterceptors.intercept(channel.getChannel(), routing)
                .newCall(
                    READ, connection.callOptions().withExecutor(MoreExecutors.directExecutor())),
            request.toBuilder()
                .setTableName(table.address().path())
                .setAppProfileId(table.address().appProfile())
                .build()));
  }

  /** One open stream. Any thread may close it. */
  @RequiredArgsConstructor(access = AccessLevel.PRIVATE)
  public final class Call implements AutoCloseable {
    private final GrpcTransportChannel channel;
    private final Responses responses;
    private final AtomicBoolean closed = new AtomicBoolean();

    /** See {@link Responses#arrival}. */
    public @Nullable CompletionStage<?> arrival() {
      return responses.arrival();
    }

    /** Whether nothing is left but the call's end. */
    public boolean hasEnded() {
      return responses.hasEnded();
    }

    /** Waits for the next response, which is null after the last. */
    public byte @Nullable [] next() throws IOException {
      return table.next(responses, PERMISSION);
    }

    @Override
    public void close() {
      if (!closed.getAndSet(true)) {
        responses.cancel();
        connection.release(channel);
      }
    }
  }
}
