package io.cloudconnectors.dynamodb.client;

import io.cloudconnectors.core.concurrent.OwnThread;
import io.cloudconnectors.core.concurrent.Shared;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.option.Secret;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.function.Supplier;
import lombok.Getter;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.SdkClient;
import software.amazon.awssdk.core.client.config.ClientOverrideConfiguration;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClientBuilder;
import software.amazon.awssdk.services.dynamodb.streams.DynamoDbStreamsClient;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;
import software.amazon.awssdk.utils.SdkAutoCloseable;

/**
 * One pool of connections and one set of credentials, for all tables with the same settings. Rows
 * go through {@link #wire}; the SDK's own client makes the control calls.
 */
public final class Connection {
  private static final Shared<ConnectionSettings, Connection> OPEN =
      new Shared<>(Connection::new, Connection::close);

  private final Deque<SdkAutoCloseable> resources = new ArrayDeque<>();
  @Getter private final DynamoDbClient sdk;
  @Getter private final WireClient wire;
  private final Supplier<WireClient> streams;
  private @Nullable WireClient streamWire;
  private final Supplier<S3Client> buckets;
  private @Nullable S3Client s3;

  public static Shared<ConnectionSettings, Connection>.Lease lease(ConnectionSettings settings) {
    return OPEN.lease(settings);
  }

  private Connection(ConnectionSettings settings) {
    Region region = region(settings);
    URI url = settings.url();
    SdkHttpClient http = own(Transport.open(url == null || url.getScheme().equals("https")));
    AwsCredentialsProvider credentials = credentials(settings, region, http);
    sdk = own(client(url, region, credentials, http));
    Endpoints endpoints = new Endpoints(region, url != null ? url : overrideOf(sdk));
    wire = new WireClient(http, credentials, region, "DynamoDB", endpoints.tables());
    buckets =
        () ->
            s3(
                settings.s3Url() != null
                    ? settings.s3Url()
                    : url == null ? null : endpoints.emulator(),
                region,
                credentials,
                http);
    streams =
        () -> {
          URI given =
              settings.streamUrl() != null
                  ? settings.streamUrl()
                  : streamUrlOfEnvironment(region, credentials, http);
          return new WireClient(
              http,
              credentials,
              region,
              "DynamoDBStreams",
              given != null ? given : endpoints.streams());
        };
  }

  /** It is made only for a job that reads a stream. */
  public synchronized WireClient streamWire() {
    if (streamWire == null) {
      streamWire = OwnThread.get(streams);
    }
    return streamWire;
  }

  /** It is made only for a job that reads an export from S3. */
  synchronized S3Client s3() {
    if (s3 == null) {
      s3 = own(OwnThread.get(buckets));
    }
    return s3;
  }

  /** Buckets are subdomains only at AWS, where one may also be in another region than its table. */
  private static S3Client s3(
      @Nullable URI url, Region region, AwsCredentialsProvider credentials, SdkHttpClient http) {
    Supplier<S3ClientBuilder> builder =
        () ->
            S3Client.builder()
                .region(region)
                .credentialsProvider(credentials)
                .overrideConfiguration(Connection::leaveRetriesToCore)
                .httpClient(http)
                .endpointOverride(url);
    try (S3Client plain = builder.get().build()) {
      return (overrideOf(plain) == null
              ? builder.get().crossRegionAccessEnabled(true)
              : builder.get().forcePathStyle(true))
          .build();
    }
  }

  static DynamoDbClient client(
      @Nullable URI url, Region region, AwsCredentialsProvider credentials, SdkHttpClient http) {
    DynamoDbClientBuilder client =
        DynamoDbClient.builder()
            .region(region)
            .credentialsProvider(credentials)
            .overrideConfiguration(Connection::leaveRetriesToCore)
            .httpClient(http);
    return (new Endpoints(region, url).isRegionalDualStack()
            ? client.dualstackEnabled(true)
            : client.endpointOverride(url))
        .build();
  }

  private static @Nullable URI overrideOf(SdkClient client) {
    return client.serviceClientConfiguration().endpointOverride().orElse(null);
  }

  /** Returns null unless AWS's variables or profile set one apart from that of the tables. */
  private static @Nullable URI streamUrlOfEnvironment(
      Region region, AwsCredentialsProvider credentials, SdkHttpClient http) {
    try (SdkClient forTables = client(null, region, credentials, http);
        SdkClient forStreams =
            DynamoDbStreamsClient.builder()
                .region(region)
                .credentialsProvider(credentials)
                .httpClient(http)
                .build()) {
      return Objects.equals(overrideOf(forStreams), overrideOf(forTables))
          ? null
          : overrideOf(forStreams);
    }
  }

  private static void leaveRetriesToCore(ClientOverrideConfiguration.Builder client) {
    client.retryStrategy(AwsRetryStrategy.doNotRetry());
  }

  private static Region region(ConnectionSettings settings) {
    try {
      return settings.region() == null
          ? new DefaultAwsRegionProviderChain().getRegion()
          : Region.of(settings.region());
    } catch (SdkException e) {
      throw ConnectorException.invalidJob(
          "No AWS region is known for DynamoDB; set the option region, or AWS_REGION");
    }
  }

  private AwsCredentialsProvider credentials(
      ConnectionSettings settings, Region region, SdkHttpClient http) {
    AwsCredentialsProvider base = baseCredentials(settings);
    if (settings.roleArn() == null) {
      return base;
    }
    Secret externalId = settings.externalId();
    return own(
        StsAssumeRoleCredentialsProvider.builder()
            .stsClient(
                own(
                    StsClient.builder()
                        .region(region)
                        .credentialsProvider(base)
                        .overrideConfiguration(Connection::leaveRetriesToCore)
                        .httpClient(http)
                        .build()))
            .refreshRequest(request ->
                request
                    .roleArn(settings.roleArn())
                    .roleSessionName("seatunnel")
                    .externalId(externalId == null ? null : externalId.reveal()))
            .build());
  }

  private AwsCredentialsProvider baseCredentials(ConnectionSettings settings) {
    Secret id = settings.accessKeyId();
    Secret key = settings.secretAccessKey();
    Secret token = settings.sessionToken();
    if (id == null || key == null) {
      return own(DefaultCredentialsProvider.builder().build());
    }
    return StaticCredentialsProvider.create(
        token == null
            ? AwsBasicCredentials.create(id.reveal(), key.reveal())
            : AwsSessionCredentials.create(id.reveal(), key.reveal(), token.reveal()));
  }

  private <T extends SdkAutoCloseable> T own(T resource) {
    resources.push(resource);
    return resource;
  }

  private void close() {
    resources.forEach(SdkAutoCloseable::close);
  }
}
