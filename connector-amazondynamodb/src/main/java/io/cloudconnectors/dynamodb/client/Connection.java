package io.cloudconnectors.dynamodb.client;

import io.cloudconnectors.core.concurrent.Shared;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.option.Secret;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import lombok.Getter;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.client.config.ClientOverrideConfiguration;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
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

  /** The pipelines bound the requests; the pool opens only what they use. */
  private static final int MAX_CONNECTIONS = 4096;

  /**
   * This is long, because a write that we give up on could still land after the key's next change.
   */
  private static final Duration REPLY_TIMEOUT = Duration.ofSeconds(30);

  private final Deque<SdkAutoCloseable> resources = new ArrayDeque<>();
  @Getter private final DynamoDbClient sdk;
  @Getter private final WireClient wire;
  @Getter private final WireClient streamWire;

  public static Shared<ConnectionSettings, Connection>.Lease lease(ConnectionSettings settings) {
    return OPEN.lease(settings);
  }

  private Connection(ConnectionSettings settings) {
    Region region = region(settings);
    SdkHttpClient http =
        own(
            new Transport(
                Apache5HttpClient.builder()
                    .maxConnections(MAX_CONNECTIONS)
                    .connectionTimeout(Duration.ofSeconds(5))
                    .socketTimeout(REPLY_TIMEOUT)
                    .tcpKeepAlive(true)
                    .build()));
    AwsCredentialsProvider credentials = credentials(settings, region, http);
    sdk =
        own(
            DynamoDbClient.builder()
                .region(region)
                .endpointOverride(settings.url())
                .credentialsProvider(credentials)
                .overrideConfiguration(Connection::leaveRetriesToCore)
                .httpClient(http)
                .build());
    Endpoints endpoints =
        new Endpoints(region, sdk.serviceClientConfiguration().endpointOverride().orElse(null));
    wire = new WireClient(http, credentials, region, "DynamoDB", endpoints.tables());
    streamWire = new WireClient(http, credentials, region, "DynamoDBStreams", endpoints.streams());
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
