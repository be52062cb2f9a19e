package io.cloudconnectors.bigtable.client;

import com.google.api.gax.core.FixedCredentialsProvider;
import com.google.api.gax.core.FixedExecutorProvider;
import com.google.api.gax.core.NoCredentialsProvider;
import com.google.api.gax.grpc.ChannelPoolSettings;
import com.google.api.gax.grpc.GrpcTransportChannel;
import com.google.api.gax.grpc.InstantiatingGrpcChannelProvider;
import com.google.api.gax.rpc.FixedTransportChannelProvider;
import com.google.auth.Credentials;
import com.google.bigtable.v2.FeatureFlags;
import com.google.cloud.bigtable.admin.v2.BaseBigtableTableAdminSettings;
import com.google.cloud.bigtable.admin.v2.BigtableTableAdminClientV2;
import com.google.cloud.bigtable.data.v2.stub.EnhancedBigtableStubSettings;
import com.google.common.net.HostAndPort;
import io.cloudconnectors.core.concurrent.DaemonThreads;
import io.cloudconnectors.core.concurrent.Shared;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.option.HttpsProxy;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.HttpConnectProxiedSocketAddress;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.auth.MoreCallCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/**
 * Google's credentials, channel pool and administration client for one {@link ConnectionSettings}.
 *
 * <p>Data calls go straight onto the pool. Google's data client is never made, and with it none of
 * its retries, metrics export, DirectPath probes and sessions.
 */
final class Connection {
  private static final Shared<ConnectionSettings, Connection> SHARED =
      new Shared<>(Connection::new, Connection::close);

  /** A connection carries at most 100 calls, so the pool grows well before that. */
  private static final ChannelPoolSettings DATA_POOL =
      ChannelPoolSettings.builder()
          .setInitialChannelCount(4)
          .setMinChannelCount(4)
          .setMinRpcsPerChannel(1)
          .setMaxRpcsPerChannel(50)
          .build();

  private static final int STREAMS_PER_CHANNEL = 90;

  /**
   * The streams of a channel share its window, so the first ones each get a channel of their own.
   */
  private static final int UNSHARED_CHANNELS = 16;

  /** A thousand partitions that have a backlog each buffer this much. */
  private static final int STREAM_WINDOW_BYTES = 128 << 10;

  private static final FeatureFlags FEATURES =
      FeatureFlags.newBuilder()
          .setLastScannedRowResponses(true)
          .setMicrosecondTimestamp(true)
          .setRetryInfo(true)
          .setRoutingCookie(true)
          .build();

  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(new DaemonThreads("bigtable"));
  private final EventLoops loops = new EventLoops();
  private final Set<ManagedChannel> channels = ConcurrentHashMap.newKeySet();

  /** How many streams each channel carries that is for change streams. Guarded by this. */
  private final IdentityHashMap<GrpcTransportChannel, Integer> streams = new IdentityHashMap<>();

  private final ConnectionSettings settings;
  private final @Nullable Credentials credentials;
  private final GrpcTransportChannel data;
  private @Nullable GrpcTransportChannel control;
  private @Nullable BigtableTableAdminClientV2 admin;

  @Getter private final CallOptions callOptions;

  private Connection(ConnectionSettings settings) {
    this.settings = settings;
    Account account = settings.account();
    credentials = account == null ? null : account.load();
    callOptions =
        credentials == null
            ? CallOptions.DEFAULT
            : CallOptions.DEFAULT.withCallCredentials(MoreCallCredentials.from(credentials));
    data = pool(settings.dataEndpoint(), DATA_POOL, channel -> {});
  }

  static Shared<ConnectionSettings, Connection>.Lease lease(ConnectionSettings settings) {
    return SHARED.lease(settings);
  }

  Channel channel() {
    return data.getChannel();
  }

  /**
   * A channel with room for one more call that never ends, for which the pool would grow too
   * slowly. The caller must {@link #release} it.
   */
  synchronized GrpcTransportChannel takeStreamChannel() {
    GrpcTransportChannel free =
        streams.entrySet().stream()
            .filter(channel ->
                channel.getValue() < (streams.size() < UNSHARED_CHANNELS ? 1 : STREAMS_PER_CHANNEL))
            .min(Map.Entry.comparingByValue())
            .map(Map.Entry::getKey)
            .orElseGet(() ->
                pool(
                    settings.dataEndpoint(),
                    ChannelPoolSettings.staticallySized(1),
                    channel -> channel.flowControlWindow(STREAM_WINDOW_BYTES)));
    streams.merge(free, 1, Integer::sum);
    return free;
  }

  synchronized void release(GrpcTransportChannel channel) {
    streams.merge(channel, -1, Integer::sum);
  }

  /** Left alone, gRPC waits up to two minutes before it tries a lost server again. */
  void reconnect() {
    channels.forEach(ManagedChannel::resetConnectBackoff);
  }

  synchronized BigtableTableAdminClientV2 admin() throws IOException {
    if (admin == null) {
      String endpoint = settings.adminEndpoint();
      if (endpoint == null) {
        throw new ServiceFailure(
            ServiceFailure.Kind.FATAL,
            "a regional endpoint serves no table administration; set admin_endpoint, such as to bigtableadmin.googleapis.com");
      }
      control = pool(endpoint, ChannelPoolSettings.staticallySized(1), channel -> {});
      BaseBigtableTableAdminSettings.Builder client = BaseBigtableTableAdminSettings.newBuilder();
      Account account = settings.account();
      if (account != null) {
        client.setUniverseDomain(account.universe());
      }
      // Core repeats the calls, so Google's client must not.
      client.applyToAllUnaryMethods(call -> {
        call.setRetryableCodes();
        return null;
      });
      admin =
          BigtableTableAdminClientV2.create(
              client
                  .setCredentialsProvider(
                      credentials == null
                          ? NoCredentialsProvider.create()
                          : FixedCredentialsProvider.create(credentials))
                  .setTransportChannelProvider(FixedTransportChannelProvider.create(control))
                  .setBackgroundExecutorProvider(FixedExecutorProvider.create(timer))
                  .build());
    }
    return admin;
  }

  /** Nothing connects before its first call. */
  private GrpcTransportChannel pool(
      String endpoint, ChannelPoolSettings size, Consumer<NettyChannelBuilder> tuning) {
    InstantiatingGrpcChannelProvider provider =
        EnhancedBigtableStubSettings.defaultGrpcTransportProviderBuilder()
            .setEndpoint(endpoint)
            .setAttemptDirectPath(false)
            .setChannelPoolSettings(size)
            .setChannelConfigurator(channel -> {
              tuning.accept((NettyChannelBuilder) channel);
              return configure(channel, endpoint);
            })
            .setChannelPrimer(channel -> {
              channels.removeIf(ManagedChannel::isTerminated);
              channels.add(channel);
            })
            .build();
    String features = Base64.getUrlEncoder().encodeToString(FEATURES.toByteArray());
    try {
      return (GrpcTransportChannel)
          provider
              .withHeaders(Collections.singletonMap("bigtable-features", features))
              .withBackgroundExecutor(timer)
              .getTransportChannel();
    } catch (IOException e) {
      throw ConnectorException.from("connect to Bigtable at " + endpoint, e);
    }
  }

  private ManagedChannelBuilder<?> configure(ManagedChannelBuilder<?> channel, String endpoint) {
    loops.serve((NettyChannelBuilder) channel).disableRetry();
    if (settings.account() == null) {
      return channel.usePlaintext();
    }
    HttpsProxy proxy = HttpsProxy.forHost(HostAndPort.fromString(endpoint).getHost());
    return proxy == null
        ? channel
        : channel.proxyDetector(target ->
            HttpConnectProxiedSocketAddress.newBuilder()
                .setTargetAddress((InetSocketAddress) target)
                .setProxyAddress(new InetSocketAddress(proxy.host(), proxy.port()))
                .setUsername(proxy.user())
                .setPassword(proxy.password().reveal())
                .build());
  }

  private synchronized void close() {
    if (admin != null) {
      admin.shutdownNow();
    }
    data.shutdownNow();
    streams.keySet().forEach(GrpcTransportChannel::shutdownNow);
    if (control != null) {
      control.shutdownNow();
    }
    timer.shutdownNow();
    loops.close();
  }
}
