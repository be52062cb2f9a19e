package io.cloudconnectors.bigtable.client;

import com.google.api.gax.rpc.ApiException;
import com.google.api.gax.rpc.ErrorDetails;
import com.google.api.gax.rpc.NotFoundException;
import com.google.api.gax.rpc.PermissionDeniedException;
import com.google.bigtable.admin.v2.GetTableRequest;
import com.google.bigtable.admin.v2.Table;
import com.google.bigtable.v2.BigtableGrpc;
import com.google.bigtable.v2.MutateRowsRequest;
import com.google.bigtable.v2.MutateRowsResponse;
import com.google.bigtable.v2.ReadRowsRequest;
import com.google.bigtable.v2.ReadRowsResponse;
import com.google.bigtable.v2.SampleRowKeysRequest;
import com.google.bigtable.v2.SampleRowKeysResponse;
import com.google.cloud.bigtable.admin.v2.BigtableTableAdminClientV2;
import com.google.common.collect.ImmutableList;
import com.google.common.io.ByteStreams;
import com.google.common.net.UrlEscapers;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.rpc.ErrorInfo;
import io.cloudconnectors.bigtable.codec.RowKey;
import io.cloudconnectors.core.concurrent.Shared;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientInterceptor;
import io.grpc.ClientInterceptors;
import io.grpc.KnownLength;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.StatusException;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.MetadataUtils;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/** The calls to one table. Each data call is one attempt. Thread-safe. */
public final class TableClient implements AutoCloseable {
  /** What Google's client allows one attempt of a write. */
  private static final long ATTEMPT_SECONDS = 60;

  private static final Metadata.Key<String> ROUTING =
      Metadata.Key.of("x-goog-request-params", Metadata.ASCII_STRING_MARSHALLER);

  // The two calls that carry rows keep them as wire bytes, which spares an object for every cell.
  private static final MethodDescriptor<InputStream, MutateRowsResponse> MUTATE_ROWS =
      BigtableGrpc.getMutateRowsMethod().toBuilder(
              new Streamed(), BigtableGrpc.getMutateRowsMethod().getResponseMarshaller())
          .build();
  private static final MethodDescriptor<ReadRowsRequest, byte[]> READ_ROWS =
      BigtableGrpc.getReadRowsMethod().toBuilder(
              BigtableGrpc.getReadRowsMethod().getRequestMarshaller(), new Verbatim())
          .build();

  @Getter private final TableAddress address;
  private final Shared<ConnectionSettings, Connection>.Lease connection;
  private final Channel channel;
  private final ClientInterceptor routing;

  TableClient(TableAddress address) {
    this.address = address;
    this.connection = Connection.lease(address.connection());
    Metadata headers = new Metadata();
    headers.put(
        ROUTING,
        "table_name=" + escape(address.path()) + "&app_profile_id=" + escape(address.appProfile()));
    this.routing = MetadataUtils.newAttachHeadersInterceptor(headers);
    this.channel = ClientInterceptors.intercept(connection.get().channel(), routing);
  }

  private Channel channel(RoutingCookies cookies) {
    return ClientInterceptors.intercept(channel, cookies);
  }

  private static String escape(String parameter) {
    return UrlEscapers.urlFormParameterEscaper().escape(parameter);
  }

  /** Sends an encoded {@link MutateRowsRequest}. The iterator throws the call's failure. */
  public Iterator<MutateRowsResponse> mutateRows(
      ByteArraysInputStream request, RoutingCookies cookies) {
    return ClientCalls.blockingServerStreamingCall(
        channel(cookies), MUTATE_ROWS, oneAttempt(), request);
  }

  /** Opens a stream of encoded {@link ReadRowsResponse}s. It has no deadline: scans take hours. */
  public Responses readRows(ReadRowsRequest.Builder request, RoutingCookies cookies) {
    return readRows(request, cookies, connection.get().callOptions());
  }

  private Responses readRows(
      ReadRowsRequest.Builder request, RoutingCookies cookies, CallOptions options) {
    return new Responses(
        channel(cookies).newCall(READ_ROWS, options.withExecutor(MoreExecutors.directExecutor())),
        request
            .setTableName(address.tableName())
            .setAuthorizedViewName(address.viewName())
            .setAppProfileId(address.appProfile())
            .build());
  }

  /** The same with a deadline, for a caller that has no other way to give up. */
  public Responses readFewRows(
      ReadRowsRequest.Builder request, RoutingCookies cookies, Duration longest) {
    long millis = Math.min(address.retries().timeoutMillis(), longest.toMillis());
    return readRows(
        request,
        cookies,
        connection.get().callOptions().withDeadlineAfter(millis, TimeUnit.MILLISECONDS));
  }

  /** Waits for a stream's next response, which is null after the last. */
  public byte @Nullable [] next(Responses rows) throws IOException {
    return next(rows, "bigtable.tables.readRows");
  }

  byte @Nullable [] next(Responses rows, String permission) throws IOException {
    try {
      return rows.take();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    } catch (StatusException e) {
      RowKey tooLarge = tooLargeRow(e);
      if (tooLarge != null) {
        throw ConnectorException.badRow(
            "read " + address.name(),
            tooLarge,
            new BadValueException(
                "the row is over Bigtable's limit of 256 MiB; read fewer columns, or go round it with start_rowkey and end_rowkey"));
      }
      throw failure(e, permission);
    }
  }

  private static @Nullable RowKey tooLargeRow(StatusException failure) {
    ErrorInfo info =
        ErrorDetails.builder()
            .setRawErrorMessages(Statuses.detailsOf(failure))
            .build()
            .getErrorInfo();
    return info == null || !info.getReason().equals("LargeRowReadError")
        ? null
        : new RowKey(
            Base64.getDecoder().decode(info.getMetadataOrDefault("rowKeyBase64Encoded", "")));
  }

  public List<SampleRowKeysResponse> sampleRowKeys(RoutingCookies cookies) throws ServiceFailure {
    SampleRowKeysRequest request =
        SampleRowKeysRequest.newBuilder()
            .setTableName(address.tableName())
            .setAuthorizedViewName(address.viewName())
            .setAppProfileId(address.appProfile())
            .build();
    try {
      return ImmutableList.copyOf(
          ClientCalls.blockingServerStreamingCall(
              channel(cookies), BigtableGrpc.getSampleRowKeysMethod(), oneAttempt(), request));
    } catch (StatusRuntimeException e) {
      throw failure(e, "bigtable.tables.sampleRowKeys");
    }
  }

  CallOptions oneAttempt() {
    return connection.get().callOptions().withDeadlineAfter(ATTEMPT_SECONDS, TimeUnit.SECONDS);
  }

  public ChangeStreams changeStreams() {
    return new ChangeStreams(this, connection.get(), routing);
  }

  /**
   * How long the table's change stream keeps a change: zero if it has none, and null if the table
   * cannot be described.
   */
  public @Nullable Duration changeStreamRetention() {
    GetTableRequest request =
        GetTableRequest.newBuilder().setName(address.path()).setView(Table.View.FULL).build();
    return !describe().isKnown()
        ? null
        : Duration.ofSeconds(
            administer("describe", "bigtable.tables.get", admin -> admin.getTable(request))
                .getChangeStreamConfig()
                .getRetentionPeriod()
                .getSeconds());
  }

  public TableDefinition describe() {
    if (address.connection().adminEndpoint() == null) {
      return TableDefinition.UNKNOWN;
    }
    GetTableRequest request =
        GetTableRequest.newBuilder()
            .setName(address.path())
            .setView(Table.View.SCHEMA_VIEW)
            .build();
    return administer(
        "describe",
        "bigtable.tables.get",
        admin -> {
          try {
            return TableDefinition.of(admin.getTable(request));
          } catch (NotFoundException e) {
            return TableDefinition.MISSING;
          } catch (PermissionDeniedException e) {
            return TableDefinition.UNKNOWN;
          }
        });
  }

  /**
   * Makes control calls, and repeats them after a failure that may pass.
   *
   * @param verb what is done to the table, for the message
   */
  public <T> T administer(
      String verb, String permission, Function<BigtableTableAdminClientV2, T> calls) {
    return address.retries().call(verb + " " + address.name(), () -> attempt(permission, calls));
  }

  /** Drops the table if it exists. */
  public void drop() {
    remove(
        "drop",
        "bigtable.tables.delete",
        admin -> {
          try {
            admin.deleteTable(address.path());
            return true;
          } catch (NotFoundException droppedByAnEarlierAttempt) {
            return false;
          }
        });
  }

  /** The same for calls that drop or empty the table. */
  public <T> T remove(
      String verb, String permission, Function<BigtableTableAdminClientV2, T> calls) {
    return address
        .retries()
        .callToRemove(verb + " " + address.name(), () -> attempt(permission, calls));
  }

  /** Makes control calls once. */
  public <T> T attempt(String permission, Function<BigtableTableAdminClientV2, T> calls)
      throws IOException {
    try {
      return calls.apply(connection.get().admin());
    } catch (ApiException e) {
      throw failure(e, permission);
    }
  }

  /** The failure of a call that needs this permission. It also readies the channels for a retry. */
  public ServiceFailure failure(Exception thrown, String permission) {
    Status status = Status.fromThrowable(thrown);
    if (status.getCode() == Status.Code.UNAVAILABLE) {
      connection.get().reconnect();
    }
    return Statuses.failure(status, Statuses.detailsOf(thrown), permission, address);
  }

  /** The failure of one entry of a call. */
  public ServiceFailure failure(com.google.rpc.Status entry, String permission) {
    return Statuses.failure(
        Status.fromCodeValue(entry.getCode()).withDescription(entry.getMessage()),
        entry.getDetailsList(),
        permission,
        address);
  }

  @Override
  public void close() {
    connection.close();
  }

  private static final class Streamed implements MethodDescriptor.Marshaller<InputStream> {
    @Override
    public InputStream stream(InputStream message) {
      return message;
    }

    @Override
    public InputStream parse(InputStream message) {
      return message;
    }
  }

  static final class Verbatim implements MethodDescriptor.Marshaller<byte[]> {
    @Override
    public InputStream stream(byte[] message) {
      return new ByteArrayInputStream(message);
    }

    @Override
    public byte[] parse(InputStream message) {
      try {
        if (!(message instanceof KnownLength)) {
          return ByteStreams.toByteArray(message);
        }
        byte[] bytes = new byte[message.available()];
        ByteStreams.readFully(message, bytes);
        return bytes;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
