package io.cloudconnectors.dynamodb.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpHandler;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.standin.LoopbackServer;
import io.cloudconnectors.dynamodb.DynamoDbOptions;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.apache.seatunnel.api.configuration.ReadonlyConfig;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The hand-made calls beside the SDK's own, against a server that answers as each test says. */
class ConnectionTest {
  private record Request(Headers headers, String body) {}

  private final List<Request> requests = new CopyOnWriteArrayList<>();
  private final Deque<HttpHandler> answers = new ConcurrentLinkedDeque<>();
  private LoopbackServer server;
  private String url;

  @BeforeEach
  void start() {
    server =
        new LoopbackServer(exchange -> {
          requests.add(
              new Request(
                  exchange.getRequestHeaders(),
                  new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
          answers.remove().handle(exchange);
        });
    url = server.url();
  }

  @AfterEach
  void stop() {
    server.close();
    System.getProperties().keySet().removeIf(name -> name.toString().startsWith("aws."));
  }

  private void answer(int status, String body, String... headers) {
    answers.add(exchange -> {
      for (int i = 0; i < headers.length; i += 2) {
        exchange.getResponseHeaders().set(headers[i], headers[i + 1]);
      }
      exchange.sendResponseHeaders(status, 0);
      exchange.getResponseBody().write(body.getBytes(UTF_8));
      exchange.close();
    });
  }

  private static TableAddress address(String block) {
    return TableAddress.from(
        JobOptions.of("test", DynamoDbOptions.ALL, ReadonlyConfig.fromMap(Tables.hocon(block))),
        "orders",
        RetryPolicy.within(5_000, "timeout"));
  }

  private TableClient connect(String more) {
    return address(
            "url = \""
                + url
                + "\", region = \" EU-West-1\", access_key_id = id, secret_access_key = hush\n"
                + more)
        .open();
  }

  private static byte[] scan(TableClient client) throws IOException {
    return client.wire().call("Scan", "{}".getBytes(UTF_8));
  }

  @Test
  void aCallHasTheSdksHeadersAndASignatureThatVerifies() throws Exception {
    answer(200, "{}");
    answer(200, "{}");
    try (TableClient client = connect("session_token = token")) {
      client.peek();
      scan(client);
    }
    Headers sdk = requests.get(0).headers();
    for (String name : List.of("Host", "Content-Type", "X-Amz-Target", "X-Amz-Security-Token")) {
      assertThat(requests.get(1).headers().get(name)).isNotEmpty().isEqualTo(sdk.get(name));
    }
    for (Request request : requests) {
      assertThat(request.headers().getFirst("Authorization"))
          .endsWith("Signature=" + signature(request, "hush"));
    }
  }

  /** Signature Version 4 as the service computes it from what it received. */
  private static String signature(Request request, String secret) throws Exception {
    Matcher parts =
        Pattern.compile("Credential=id/(\\S+), SignedHeaders=(\\S+),")
            .matcher(request.headers().getFirst("Authorization"));
    assertThat(parts.find()).isTrue();
    assertThat(parts.group(1)).endsWith("/eu-west-1/dynamodb/aws4_request");
    String headers =
        Arrays.stream(parts.group(2).split(";"))
            .map(name -> name + ":" + request.headers().getFirst(name) + "\n")
            .collect(Collectors.joining());
    String canonical =
        String.join("\n", "POST", "/", "", headers, parts.group(2), sha256(request.body()));
    List<String> steps = new ArrayList<>(List.of(parts.group(1).split("/")));
    steps.add(
        String.join(
            "\n",
            "AWS4-HMAC-SHA256",
            request.headers().getFirst("X-Amz-Date"),
            parts.group(1),
            sha256(canonical)));
    byte[] key = ("AWS4" + secret).getBytes(UTF_8);
    for (String step : steps) {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(key, "HmacSHA256"));
      key = mac.doFinal(step.getBytes(UTF_8));
    }
    return HexFormat.of().formatHex(key);
  }

  private static String sha256(String text) throws Exception {
    return HexFormat.of()
        .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
  }

  @Test
  void endpointRegionAndCredentialsComeFromAwsChainsWhenTheJobHasNone() throws IOException {
    Map.of(
            "aws.endpointUrlDynamoDb",
            url,
            "aws.region",
            "ap-south-1",
            "aws.accessKeyId",
            "chained",
            "aws.secretAccessKey",
            "x")
        .forEach(System::setProperty);
    answer(200, "{}");
    try (TableClient client = address("").open()) {
      scan(client);
    }
    assertThat(requests.get(0).headers().getFirst("Authorization"))
        .contains("Credential=chained/", "/ap-south-1/");
  }

  @Test
  void aRoleIsAssumedWithItsExternalId() throws IOException {
    System.setProperty("aws.endpointUrlSts", url);
    answer(
        200,
        """
        <AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>assumed</AccessKeyId>
        <SecretAccessKey>s</SecretAccessKey><SessionToken>t</SessionToken>
        <Expiration>2999-01-01T00:00:00Z</Expiration></Credentials></AssumeRoleResult></AssumeRoleResponse>\
        """);
    answer(200, "{}");
    try (TableClient client =
        connect("role_arn = \"arn:aws:iam::123456789012:role/loader\", external_id = partner")) {
      scan(client);
    }
    assertThat(requests.get(0).body())
        .contains("Action=AssumeRole", "role%2Floader", "ExternalId=partner");
    assertThat(requests.get(1).headers().getFirst("Authorization")).contains("Credential=assumed/");
  }

  @Test
  void aDamagedReplyIsNotBelieved() {
    answer(200, "{}", "x-amz-crc32", "1");
    try (TableClient client = connect("")) {
      assertThatThrownBy(() -> scan(client))
          .isExactlyInstanceOf(IOException.class)
          .hasMessageContaining("x-amz-crc32");
    }
  }

  @Test
  void aSkewedClockIsCorrectedForTheNextAttempt() throws IOException {
    // The JDK's server always sends its own Date, so this answer comes from a bare socket.
    try (ServerSocket skewed = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      url = "http://127.0.0.1:" + skewed.getLocalPort();

      CompletableFuture<List<String>> dates =
          CompletableFuture.supplyAsync(
              () -> List.of(refuseAsExpired(skewed), refuseAsExpired(skewed)));
      try (TableClient client = connect("")) {
        assertThatThrownBy(() -> scan(client)).hasMessageContaining("clock is off");
        assertThatThrownBy(() -> scan(client)).hasMessageStartingWith("InvalidSignatureException");
      }
      assertThat(dates.join().get(1)).contains("20000101T120");
    }
  }

  /** Answers one call as a server in the year 2000 would, and returns the call's X-Amz-Date. */
  private static String refuseAsExpired(ServerSocket server) {
    String reply =
        "HTTP/1.1 400 Bad\r\nDate: Sat, 01 Jan 2000 12:00:00 GMT\r\nConnection: close\r\n\r\n"
            + "{\"__type\":\"InvalidSignatureException\",\"message\":\"Signature expired\"}";
    try (Socket socket = server.accept()) {
      BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
      List<String> head = in.lines().takeWhile(line -> !line.isEmpty()).toList();
      assertThat(in.skip(2)).isEqualTo(2);
      socket.getOutputStream().write(reply.getBytes(UTF_8));
      return head.stream().filter(line -> line.startsWith("X-Amz-Date")).findAny().orElseThrow();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          400 | {"__type":"a#ThrottlingException","Message":"m"} | THROTTLED
          400 | {"__type":"a#RequestLimitExceeded"}              | THROTTLED
          503 | <html>busy</html>                                | IN_DOUBT
          500 | ''                                               | IN_DOUBT
          400 | {"__type":"a#ValidationException"}               | BAD_ROW
          400 | {"__type":"UnrecognizedClientException"}         | FATAL
          """)
  void errorsAreToldApart(int status, String body, ServiceFailure.Kind kind) {
    answer(status, body);
    try (TableClient client = connect("")) {
      assertThatThrownBy(() -> scan(client))
          .isInstanceOfSatisfying(ServiceFailure.class, e -> assertThat(e.kind()).isEqualTo(kind));
    }
  }

  @Test
  void anErrorThatQuotesTheSessionTokenIsCutBeforeIt() {
    String error =
        "{\"__type\":\"InvalidSignatureException\",\"message\":\"No match.\\n\\nx-amz-security-token:hush-token\"}";
    answer(400, error);
    answer(400, error);
    try (TableClient client = connect("session_token = hush-token")) {
      for (Throwable failure :
          List.of(catchThrowable(() -> scan(client)), catchThrowable(client::describe))) {
        assertThat(failure)
            .hasMessageContaining("No match.")
            .hasMessageNotContaining("hush")
            .hasNoCause();
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          access_key_id = hush                  | access_key_id needs secret_access_key
          secret_access_key = hush              | secret_access_key needs access_key_id
          session_token = hush                  | session_token needs access_key_id
          external_id = hush                    | external_id needs role_arn
          url = "https://me:hush@example.test"  | option url must be like
          url = "localhost:8000"                | option url must be like
          region = "us east"                    | option region must be like
          access_key_id = "a\\nhush", secret_access_key = b | access_key_id holds a space
          """)
  void incompleteOrMalformedSettingsAreRefusedWithoutShowingSecrets(String block, String message) {
    assertThatThrownBy(() -> address(block))
        .hasMessageContaining(message)
        .hasMessageNotContaining("hush");
  }

  @Test
  void theRegionIsTakenFromAnAwsUrl() {
    assertThat(
            address("url = \"HTTPS://dynamodb.cn-north-1.amazonaws.com.cn\"").connection().region())
        .isEqualTo("cn-north-1");
  }
}
