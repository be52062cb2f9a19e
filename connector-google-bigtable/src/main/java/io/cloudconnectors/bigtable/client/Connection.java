package io.cloudconnectors.bigtable.client;

import com.google.api.gax.core.FixedCredentialsProvider;
import com.google.api.gax.core.FixedExecutorProvider;
import com.google.api.gax.core.NoCredentialsProvider;
import com.google.api.gax.grpc.ChannelPoolSettings;
import com.google.api.gax.grpc.GrpcTransportChannel;
import com.google.api.gax.grpc.InstantiatingGrpcChannelProvider;
import com.google.api.gax.rpc.FixedTransportChannelProvider;
import com.google.auth.Credentials;
import com.google.auth.oauth2.GoogleCredentials;
import com.google.auth.oauth2.ServiceAccountCredentials;
import com.google.bigtable.v2.FeatureFlags;
import com.google.cloud.bigtable.admin.v2.BaseBigtableTableAdminSettings;
import com.google.cloud.bigtable.admin.v2.BigtableTableAdminClientV2;
import com.google.cloud.bigtable.data.v2.stub.EnhancedBigtableStubSettings;
import io.cloudconnectors.core.concurrent.DaemonThreads;
import io.cloudconnectors.core.concurrent.Shared;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.Excerpt;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.auth.MoreCallCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.Base64;
import java.util.Collections;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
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
  private static final String SCOPE = "https://www.googleapis.com/auth/cloud-platform";

  /** A connection carries at most 100 calls, so the pool grows well before that. */
  private static final ChannelPoolSettings DATA_POOL =
      ChannelPoolSettings.builder()
          .setInitialChannelCount(4)
          .setMinChannelCount(4)
          .setMinRpcsPerChannel(1)
          .setMaxRpcsPerChannel(50)
          .build();

  private static final FeatureFlags FEATURES =
      FeatureFlags.newBuilder()
          .setLastScannedRowResponses(true)
          .setMicrosecondTimestamp(true)
          .build();

  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(new DaemonThreads("bigtable"));
  private final EventLoops loops = new EventLoops();
  private final Set<ManagedChannel> channels = ConcurrentHashMap.newKeySet();
  private final ConnectionSettings settings;
  private final @Nullable Credentials credentials;
  private final GrpcTransportChannel data;
  private final GrpcTransportChannel control;
  private @Nullable BigtableTableAdminClientV2 admin;

  @Getter private final CallOptions callOptions;

  private Connection(ConnectionSettings settings) {
    this.settings = settings;
    credentials = settings.emulator() ? null : load(settings.credentialsPath());
    callOptions =
        credentials == null
            ? CallOptions.DEFAULT
            : CallOptions.DEFAULT.withCallCredentials(MoreCallCredentials.from(credentials));
    data = pool(settings.dataEndpoint(), DATA_POOL);
    control = pool(settings.adminEndpoint(), ChannelPoolSettings.staticallySized(1));
  }

  static Shared<ConnectionSettings, Connection>.Lease lease(ConnectionSettings settings) {
    return SHARED.lease(settings);
  }

  Channel channel() {
    return data.getChannel();
  }

  /** Left alone, gRPC waits up to two minutes before it tries a lost server again. */
  void reconnect() {
    channels.forEach(ManagedChannel::resetConnectBackoff);
  }

  synchronized BigtableTableAdminClientV2 admin() throws IOException {
    if (admin == null) {
      BaseBigtableTableAdminSettings.Builder client = BaseBigtableTableAdminSettings.newBuilder();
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
  private GrpcTransportChannel pool(String endpoint, ChannelPoolSettings size) {
    InstantiatingGrpcChannelProvider provider =
        EnhancedBigtableStubSettings.defaultGrpcTransportProviderBuilder()
            .setEndpoint(endpoint)
            .setAttemptDirectPath(false)
            .setChannelPoolSettings(size)
            .setChannelConfigurator(this::configure)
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

  private ManagedChannelBuilder<?> configure(ManagedChannelBuilder<?> channel) {
    loops.serve((NettyChannelBuilder) channel).disableRetry();
    return settings.emulator() ? channel.usePlaintext() : channel;
  }

  /** A service account signs its own tokens, as in Google's data client, and so fetches none. */
  private static Credentials load(@Nullable String path) {
    GoogleCredentials found =
        (path == null ? applicationDefault() : fromFile(path)).createScoped(SCOPE);
    return found instanceof ServiceAccountCredentials
        ? ((ServiceAccountCredentials) found).createWithUseJwtAccessWithScope(true)
        : found;
  }

  private static GoogleCredentials applicationDefault() {
    try {
      return GoogleCredentials.getApplicationDefault();
    } catch (IOException e) {
      throw ConnectorException.invalidJob(
          "Cannot connect to Bigtable: this machine has no usable application default credentials;"
              + " set GOOGLE_APPLICATION_CREDENTIALS or credentials_path");
    }
  }

  private static GoogleCredentials fromFile(String path) {
    File file = new File(path);
    String problem = "is no readable file on this machine";
    if (file.isFile() && file.canRead()) {
      try (InputStream json = Files.newInputStream(file.toPath())) {
        return GoogleCredentials.fromStream(json);
      } catch (IOException | RuntimeException e) {
        // The parser's own message may quote the key.
        problem = "is not a Google credentials file in JSON";
      }
    }
    throw ConnectorException.invalidJob(
        "Cannot connect to Bigtable: credentials_path " + Excerpt.quoted(path) + " " + problem);
  }

  private synchronized void close() {
    if (admin != null) {
      admin.shutdownNow();
    }
    data.shutdownNow();
    control.shutdownNow();
    timer.shutdownNow();
    loops.close();
  }
}
