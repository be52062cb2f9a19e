package io.cloudconnectors.bigtable.standin;

import com.google.bigtable.admin.v2.ColumnFamily;
import com.google.bigtable.admin.v2.CreateTableRequest;
import com.google.bigtable.admin.v2.DeleteTableRequest;
import com.google.bigtable.admin.v2.DropRowRangeRequest;
import com.google.bigtable.admin.v2.GetTableRequest;
import com.google.bigtable.admin.v2.ListTablesRequest;
import com.google.bigtable.admin.v2.ListTablesResponse;
import com.google.bigtable.admin.v2.ModifyColumnFamiliesRequest;
import com.google.bigtable.admin.v2.Table;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.protobuf.Empty;
import com.google.protobuf.Message;
import io.cloudconnectors.core.standin.FaultInjector;
import io.grpc.BindableService;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCallHandler;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.ProtoUtils;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;

/** The table administration API in front of the emulator, with the service's rules. */
final class AdminFront implements BindableService {
  private static final String SERVICE = "google.bigtable.admin.v2.BigtableTableAdmin";
  private static final MethodDescriptor<GetTableRequest, Table> GET =
      method("GetTable", GetTableRequest.getDefaultInstance(), Table.getDefaultInstance());
  private static final MethodDescriptor<CreateTableRequest, Table> CREATE =
      method("CreateTable", CreateTableRequest.getDefaultInstance(), Table.getDefaultInstance());
  private static final MethodDescriptor<ModifyColumnFamiliesRequest, Table> MODIFY =
      method(
          "ModifyColumnFamilies",
          ModifyColumnFamiliesRequest.getDefaultInstance(),
          Table.getDefaultInstance());
  private static final MethodDescriptor<DeleteTableRequest, Empty> DELETE =
      method("DeleteTable", DeleteTableRequest.getDefaultInstance(), Empty.getDefaultInstance());
  private static final MethodDescriptor<DropRowRangeRequest, Empty> DROP_ROWS =
      method("DropRowRange", DropRowRangeRequest.getDefaultInstance(), Empty.getDefaultInstance());

  private static final MethodDescriptor<ListTablesRequest, ListTablesResponse> LIST =
      method(
          "ListTables",
          ListTablesRequest.getDefaultInstance(),
          ListTablesResponse.getDefaultInstance());

  private final Channel emulator;
  private final FaultInjector injector;
  private final StreamFront streams;
  private final Supplier<Quirks> quirks;
  private final Set<String> changing = ConcurrentHashMap.newKeySet();
  private final AtomicInteger calls = new AtomicInteger();

  AdminFront(
      Channel emulator, FaultInjector injector, StreamFront streams, Supplier<Quirks> quirks) {
    this.emulator = emulator;
    this.injector = injector;
    this.streams = streams;
    this.quirks = quirks;
  }

  int calls() {
    return calls.get();
  }

  /** The families that data calls find in a table. */
  Map<String, ColumnFamily> families(String table) {
    return relay(GET, GetTableRequest.newBuilder().setName(table).build()).getColumnFamiliesMap();
  }

  boolean isChanging(String table) {
    return changing.contains(table);
  }

  private static <Q extends Message, R extends Message> MethodDescriptor<Q, R> method(
      String name, Q request, R reply) {
    return MethodDescriptor.newBuilder(ProtoUtils.marshaller(request), ProtoUtils.marshaller(reply))
        .setType(MethodDescriptor.MethodType.UNARY)
        .setFullMethodName(SERVICE + "/" + name)
        .build();
  }

  private <Q, R> R relay(MethodDescriptor<Q, R> method, Q request) {
    return ClientCalls.blockingUnaryCall(emulator, method, CallOptions.DEFAULT, request);
  }

  @Override
  public ServerServiceDefinition bindService() {
    return ServerServiceDefinition.builder(SERVICE)
        .addMethod(
            GET, handler(request -> withStateTypes(withStream(request, relay(GET, request)))))
        .addMethod(LIST, handler(request -> relay(LIST, request)))
        .addMethod(CREATE, handler(this::create))
        .addMethod(MODIFY, handler(this::modify))
        .addMethod(DELETE, handler(request -> relay(DELETE, request)))
        .addMethod(DROP_ROWS, handler(request -> relay(DROP_ROWS, request)))
        .build();
  }

  /** Only the full view is known to have the stream's setting. */
  private Table withStream(GetTableRequest request, Table table) {
    MockChangeStream stream = streams.streams().get(request.getName());
    Table.Builder described = table.toBuilder();
    if (stream != null && request.getView() == Table.View.FULL) {
      described
          .getChangeStreamConfigBuilder()
          .getRetentionPeriodBuilder()
          .setSeconds(stream.retention().toSeconds());
    }
    return described.build();
  }

  /** The service adds the type of each aggregate's state. */
  private static Table withStateTypes(Table table) {
    Table.Builder described = table.toBuilder();
    table
        .getColumnFamiliesMap()
        .forEach((name, family) -> {
          if (family.hasValueType()) {
            var typed = family.toBuilder();
            var aggregate = typed.getValueTypeBuilder().getAggregateTypeBuilder();
            aggregate.setStateType(aggregate.getInputType());
            described.putColumnFamilies(name, typed.build());
          }
        });
    return described.build();
  }

  private Table create(CreateTableRequest request) {
    request.getTable().getColumnFamiliesMap().forEach(ServiceLimits::check);
    if (request.getTable().hasChangeStreamConfig()) {
      streams
          .streams()
          .put(
              request.getParent() + "/tables/" + request.getTableId(),
              new MockChangeStream(
                  Duration.ofSeconds(
                      request
                          .getTable()
                          .getChangeStreamConfig()
                          .getRetentionPeriod()
                          .getSeconds())));
    }
    return relay(CREATE, request);
  }

  private Table modify(ModifyColumnFamiliesRequest request) {
    ServiceLimits.check(request);
    if (!changing.add(request.getName())) {
      throw Status.FAILED_PRECONDITION
          .withDescription(
              "Could not modify schema of "
                  + request.getName()
                  + " due to concurrent modifications")
          .asRuntimeException();
    }
    try {
      Table changed = relay(MODIFY, request);
      Uninterruptibles.sleepUninterruptibly(quirks.get().schemaChange());
      return changed;
    } finally {
      changing.remove(request.getName());
    }
  }

  private <Q, R> ServerCallHandler<Q, R> handler(Function<Q, R> call) {
    return ServerCalls.asyncUnaryCall((request, reply) -> serve(reply, () -> call.apply(request)));
  }

  private <T> void serve(StreamObserver<T> reply, Supplier<T> call) {
    calls.incrementAndGet();
    try {
      if (injector.faults().describeDenied()) {
        throw Status.PERMISSION_DENIED
            .withDescription("Access denied. Missing IAM permission: bigtable.tables.get.")
            .asRuntimeException();
      }
      reply.onNext(call.get());
      reply.onCompleted();
    } catch (StatusRuntimeException e) {
      reply.onError(e);
    }
  }
}
