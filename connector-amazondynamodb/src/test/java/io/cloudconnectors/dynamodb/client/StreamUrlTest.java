package io.cloudconnectors.dynamodb.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.standin.LoopbackServer;
import io.cloudconnectors.dynamodb.DynamoDbOptions;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.seatunnel.api.configuration.ReadonlyConfig;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The system properties here stand for AWS_ENDPOINT_URL and AWS_ENDPOINT_URL_DYNAMODB_STREAMS. */
class StreamUrlTest {
  private final List<String> seen = new CopyOnWriteArrayList<>();
  private final LoopbackServer server =
      new LoopbackServer(exchange -> {
        seen.add(exchange.getRequestURI().getPath());
        byte[] reply = "{\"StreamDescription\":{\"StreamStatus\":\"ENABLED\"}}".getBytes(UTF_8);
        exchange.sendResponseHeaders(200, reply.length);
        exchange.getResponseBody().write(reply);
        exchange.close();
      });

  @AfterEach
  void stop() {
    server.close();
    System.getProperties().keySet().removeIf(name -> name.toString().startsWith("aws."));
  }

  @ParameterizedTest
  @CsvSource({
    "/job, , , , /job",
    "/job, , /all, , /job",
    ", , /all, , /all",
    "/job, , /all, /streams, /streams",
    "/job, /own, /all, /streams, /own"
  })
  void theStreamIsReadWhereTheMostParticularSettingSays(
      String url, String streamUrl, String all, String streams, String expected)
      throws IOException {
    Map<String, Object> job =
        new HashMap<>(
            Map.of("region", "us-east-1", "access_key_id", "id", "secret_access_key", "key"));
    Optional.ofNullable(url).ifPresent(path -> job.put("url", server.url() + path));
    Optional.ofNullable(streamUrl).ifPresent(path -> job.put("stream_url", server.url() + path));
    Optional.ofNullable(all)
        .ifPresent(path -> System.setProperty("aws.endpointUrl", server.url() + path));
    Optional.ofNullable(streams)
        .ifPresent(
            path -> System.setProperty("aws.endpointUrlDynamoDbStreams", server.url() + path));
    JobOptions options = JobOptions.of("test", DynamoDbOptions.ALL, ReadonlyConfig.fromMap(job));

    try (TableClient client =
        TableAddress.from(options, "orders", RetryPolicy.within(5_000, "timeout")).open()) {
      client.stream("arn").describe(null);
    }

    assertThat(seen).containsExactly(expected);
  }
}
