package io.cloudconnectors.bigtable.standin;

import com.google.bigtable.v2.FeatureFlags;
import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.util.Durations;
import com.google.rpc.RetryInfo;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;
import java.time.Duration;
import java.util.Base64;
import java.util.function.Supplier;
import lombok.RequiredArgsConstructor;

/**
 * A cluster that is drained. Each data call is refused, with a code that is otherwise final, a
 * delay and a routing cookie. Only the retry that brings the cookie back after the delay is served.
 */
@RequiredArgsConstructor
final class Rerouting implements ServerInterceptor {
  private static final Metadata.Key<String> COOKIE = key("x-goog-cbt-cookie-routing");

  private final Supplier<Quirks> quirks;

  private static Metadata.Key<String> key(String name) {
    return Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER);
  }

  @Override
  public <Q, R> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
    Duration delay = quirks.get().retryDelay();
    String dueAt = headers.get(COOKIE);
    if (delay.isZero() || (dueAt != null && System.nanoTime() >= Long.parseLong(dueAt))) {
      return next.startCall(call, headers);
    }
    com.google.rpc.Status.Builder status =
        com.google.rpc.Status.newBuilder()
            .setCode(Status.Code.FAILED_PRECONDITION.value())
            .setMessage(dueAt == null ? "The cluster is drained" : "The retry came too soon");
    FeatureFlags features = features(headers);
    if (dueAt == null && features.getRetryInfo()) {
      status.addDetails(
          Any.pack(
              RetryInfo.newBuilder().setRetryDelay(Durations.fromNanos(delay.toNanos())).build()));
    }
    StatusRuntimeException refusal = StatusProto.toStatusRuntimeException(status.build());
    if (features.getRoutingCookie()) {
      refusal.getTrailers().put(COOKIE, Long.toString(System.nanoTime() + delay.toNanos()));
    }
    call.close(refusal.getStatus(), refusal.getTrailers());
    return new ServerCall.Listener<>() {};
  }

  private static FeatureFlags features(Metadata headers) {
    try {
      return FeatureFlags.parseFrom(
          Base64.getUrlDecoder().decode(headers.get(key("bigtable-features"))));
    } catch (InvalidProtocolBufferException e) {
      throw Status.INVALID_ARGUMENT.withCause(e).asRuntimeException();
    }
  }
}
