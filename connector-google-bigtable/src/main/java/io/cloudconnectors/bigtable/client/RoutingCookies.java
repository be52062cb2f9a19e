package io.cloudconnectors.bigtable.client;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.ForwardingClientCall;
import io.grpc.ForwardingClientCallListener;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What Bigtable has told the attempts of one operation to send back, so that it can route a retry
 * to another cluster. Thread-safe.
 */
public final class RoutingCookies implements ClientInterceptor {
  private static final String PREFIX = "x-goog-cbt-cookie";

  private final Map<Metadata.Key<String>, String> cookies = new ConcurrentHashMap<>();

  public boolean isEmpty() {
    return cookies.isEmpty();
  }

  @Override
  public <Q, R> ClientCall<Q, R> interceptCall(
      MethodDescriptor<Q, R> method, CallOptions options, Channel next) {
    return new ForwardingClientCall.SimpleForwardingClientCall<Q, R>(
        next.newCall(method, options)) {
      @Override
      public void start(ClientCall.Listener<R> listener, Metadata headers) {
        cookies.forEach(headers::put);
        super.start(new Collector<>(listener), headers);
      }
    };
  }

  private void collect(Metadata received) {
    for (String name : received.keys()) {
      if (name.startsWith(PREFIX) && !name.endsWith(Metadata.BINARY_HEADER_SUFFIX)) {
        Metadata.Key<String> key = Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER);
        cookies.put(key, Objects.requireNonNull(received.get(key)));
      }
    }
  }

  private final class Collector<R>
      extends ForwardingClientCallListener.SimpleForwardingClientCallListener<R> {
    Collector(ClientCall.Listener<R> listener) {
      super(listener);
    }

    @Override
    public void onHeaders(Metadata headers) {
      collect(headers);
      super.onHeaders(headers);
    }

    @Override
    public void onClose(Status status, Metadata trailers) {
      collect(trailers);
      super.onClose(status, trailers);
    }
  }
}
