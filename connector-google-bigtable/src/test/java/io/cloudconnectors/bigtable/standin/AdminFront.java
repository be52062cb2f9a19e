package io.cloudconnectors.bigtable.standin;

import io.cloudconnectors.core.standin.FaultInjector;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.HandlerRegistry;
import io.grpc.MethodDescriptor;
import io.grpc.ServerMethodDefinition;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** Relays the table administration API to the emulator, unless the account may not use it. */
final class AdminFront extends HandlerRegistry {
  private static final MethodDescriptor.Marshaller<byte[]> BYTES =
      new MethodDescriptor.Marshaller<>() {
        @Override
        public InputStream stream(byte[] message) {
          return new ByteArrayInputStream(message);
        }

        @Override
        public byte[] parse(InputStream message) {
          try {
            return message.readAllBytes();
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        }
      };

  private final Channel emulator;
  private final FaultInjector injector;

  AdminFront(Channel emulator, FaultInjector injector) {
    this.emulator = emulator;
    this.injector = injector;
  }

  @Override
  public ServerMethodDefinition<?, ?> lookupMethod(String name, String authority) {
    MethodDescriptor<byte[], byte[]> method =
        MethodDescriptor.newBuilder(BYTES, BYTES)
            .setType(MethodDescriptor.MethodType.UNARY)
            .setFullMethodName(name)
            .build();
    return ServerMethodDefinition.create(
        method, ServerCalls.asyncUnaryCall((request, reply) -> relay(method, request, reply)));
  }

  private void relay(
      MethodDescriptor<byte[], byte[]> method, byte[] request, StreamObserver<byte[]> reply) {
    try {
      if (injector.faults().describeDenied()) {
        throw Status.PERMISSION_DENIED
            .withDescription("Access denied. Missing IAM permission: bigtable.tables.get.")
            .asRuntimeException();
      }
      reply.onNext(ClientCalls.blockingUnaryCall(emulator, method, CallOptions.DEFAULT, request));
      reply.onCompleted();
    } catch (StatusRuntimeException e) {
      reply.onError(e);
    }
  }
}
