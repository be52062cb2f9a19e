package io.cloudconnectors.dynamodb.client;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.value.Json;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Optional;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.utils.IoUtils;

/**
 * Makes one call with a body that is already JSON, using the SDK's credentials and transport but
 * none of its object model. It never retries, so that the pipelines see all throttling.
 */
public final class WireClient {
  /** The service allows 15 minutes; the SDK corrects its clock from 4. */
  private static final Duration TOLERATED_SKEW = Duration.ofMinutes(4);

  private final Signer signer;
  private final SdkHttpClient http;
  private final AwsCredentialsProvider credentials;
  private final String api;
  private volatile @Nullable String lastDate;
  private volatile Clock clock = Clock.systemUTC();

  WireClient(
      SdkHttpClient http,
      AwsCredentialsProvider credentials,
      Region region,
      String api,
      URI endpoint) {
    this.api = api;
    this.http = http;
    this.credentials = credentials;
    this.signer = new Signer(endpoint, region.id());
  }

  /**
   * Returns the reply's body, checked against its checksum.
   *
   * @throws ServiceFailure if that is the answer; any other IOException means that there was none
   */
  public byte[] call(String operation, byte[] body) throws IOException {
    ContentStreamProvider payload = ContentStreamProvider.fromByteArrayUnsafe(body);
    Clock signedBy = clock;
    HttpExecuteResponse response;
    try {
      SdkHttpRequest request =
          signer.sign(
              api + "_20120810." + operation,
              body,
              credentials.resolveCredentials(),
              signedBy.instant());
      response =
          http.prepareRequest(
                  HttpExecuteRequest.builder()
                      .request(request)
                      .contentStreamProvider(payload)
                      .build())
              .call();
    } catch (SdkException e) {
      // They were there for the job's first call, so whatever renews them may come back.
      throw new ServiceFailure(
          ServiceFailure.Kind.TRANSIENT, "", "no credentials could be had: " + e.getMessage(), e);
    }
    SdkHttpResponse head = response.httpResponse();
    lastDate = head.firstMatchingHeader("Date").orElse(null);
    byte[] reply = read(response);
    if (head.isSuccessful()) {
      verify(head, reply);
      return reply;
    }
    ServiceFailure error = error(operation, head, reply);
    if (error.kind() == ServiceFailure.Kind.FATAL && correctClock(head, signedBy)) {
      throw new ServiceFailure(
          ServiceFailure.Kind.TRANSIENT, "this machine's clock is off: " + error.getMessage());
    }
    throw error;
  }

  /** The service's time at its last reply, cut to the second. This machine's clock may be off. */
  Instant serviceTime() {
    String date = lastDate;
    return date == null ? Instant.ofEpochSecond(clock.instant().getEpochSecond()) : parseDate(date);
  }

  private static Instant parseDate(String date) {
    return DateTimeFormatter.RFC_1123_DATE_TIME.parse(date, Instant::from);
  }

  private static byte[] read(HttpExecuteResponse response) throws IOException {
    try (InputStream in = response.responseBody().orElseGet(AbortableInputStream::createEmpty)) {
      Optional<String> length = response.httpResponse().firstMatchingHeader("Content-Length");
      if (!length.isPresent()) {
        return IoUtils.toByteArray(in);
      }
      // A page is megabytes, and this spares it two copies.
      byte[] body = new byte[Integer.parseInt(length.get())];
      new DataInputStream(in).readFully(body);
      return body;
    }
  }

  private static void verify(SdkHttpResponse head, byte[] body) throws IOException {
    Optional<String> expected = head.firstMatchingHeader("x-amz-crc32");
    if (expected.isPresent()) {
      CRC32 actual = new CRC32();
      actual.update(body, 0, body.length);
      if (!expected.get().equals(Long.toString(actual.getValue()))) {
        throw new IOException("the reply does not match its x-amz-crc32 checksum");
      }
    }
  }

  private static ServiceFailure error(String operation, SdkHttpResponse head, byte[] body)
      throws IOException {
    String type = "";
    String message = null;
    try (JsonParser json = Json.FACTORY.createParser(body)) {
      json.nextToken();
      for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
        json.nextToken();
        if (name.equals("__type")) {
          type = json.getText();
        } else if (name.equalsIgnoreCase("message")) {
          message = json.getText();
        }
        json.skipChildren();
      }
    } catch (JsonProcessingException e) {
      message = "the reply is not DynamoDB's; check the option url";
    }
    return ErrorReplies.of(
        operation,
        head.statusCode(),
        type,
        message,
        head.firstMatchingHeader("x-amzn-RequestId").orElse(null));
  }

  /**
   * Returns whether the request was signed with a time that the server's Date shows to be wrong.
   */
  private boolean correctClock(SdkHttpResponse head, Clock signedBy) {
    Optional<Instant> serverTime = head.firstMatchingHeader("Date").map(WireClient::parseDate);
    if (!serverTime.isPresent()
        || Duration.between(signedBy.instant(), serverTime.get()).abs().compareTo(TOLERATED_SKEW)
            < 0) {
      return false;
    }
    clock = Clock.offset(Clock.systemUTC(), Duration.between(Instant.now(), serverTime.get()));
    return true;
  }
}
