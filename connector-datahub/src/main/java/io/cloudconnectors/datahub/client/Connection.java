package io.cloudconnectors.datahub.client;

import static com.aliyun.datahub.client.common.DatahubConstant.X_DATAHUB_CONTENT_RAW_SIZE;
import static com.aliyun.datahub.client.common.DatahubConstant.X_DATAHUB_REQUEST_ACTION;
import static com.aliyun.datahub.client.common.DatahubConstant.X_DATAHUB_REQUEST_ID;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.option.HttpsProxy;
import io.cloudconnectors.datahub.codec.Compression;
import io.cloudconnectors.datahub.codec.PutFailure;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLPeerUnverifiedException;
import lombok.RequiredArgsConstructor;
import lombok.Value;
import okhttp3.Call;
import okhttp3.ConnectionPool;
import okhttp3.ConnectionSpec;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okhttp3.internal.concurrent.TaskRunner;
import okio.BufferedSink;
import org.jspecify.annotations.Nullable;

/**
 * Signed HTTP calls, one attempt each. The SDK's HTTP client is not used, since it trusts any
 * certificate, repeats puts unasked, and can never be closed.
 */
final class Connection {
  static final ObjectMapper JSON =
      JsonMapper.builder()
          .defaultPropertyInclusion(JsonInclude.Value.ALL_NON_NULL)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(DeserializationFeature.READ_UNKNOWN_ENUM_VALUES_AS_NULL)
          .build();

  private static final MediaType JSON_TYPE = MediaType.get("application/json");
  private static final MediaType PROTOBUF_TYPE = MediaType.get("application/x-protobuf");
  private static final Duration REPLY_TIMEOUT = Duration.ofSeconds(30);
  private static final int MAX_IDLE_CONNECTIONS = 128;
  private static final int MAX_REPLY_BYTES = 64 << 20;
  private static final int MAX_ERROR_LENGTH = 300;

  /** A reply's time starts anew after so many bytes, so that a large one may take longer. */
  private static final int PROGRESS_BYTES = 256 << 10;

  static {
    // These threads are shared, cannot be stopped, and keep our classes loaded while they are idle.
    ((TaskRunner.RealBackend) TaskRunner.INSTANCE.getBackend())
        .getExecutor()
        .setKeepAliveTime(1, TimeUnit.SECONDS);
  }

  private final HttpUrl endpoint;
  private final CredentialsSource credentials;
  private final Signer signer = new Signer();
  private final Compression compression;
  private final OkHttpClient http;
  private final OpenCalls calls;
  private final Map<String, HttpUrl> urls = new ConcurrentHashMap<>();
  private volatile boolean closed;

  Connection(ConnectionSettings settings) {
    endpoint = HttpUrl.get(settings.endpoint());
    credentials = new CredentialsSource(settings.account());
    compression = settings.compression();
    http =
        proxied(new OkHttpClient.Builder(), endpoint)
            .connectionSpecs(
                Collections.singletonList(
                    endpoint.isHttps() ? ConnectionSpec.MODERN_TLS : ConnectionSpec.CLEARTEXT))
            .connectionPool(new ConnectionPool(MAX_IDLE_CONNECTIONS, 30, TimeUnit.SECONDS))
            .connectTimeout(Duration.ofMillis(settings.connectTimeoutMillis()))
            .readTimeout(Duration.ZERO)
            .writeTimeout(Duration.ZERO)
            .followRedirects(false)
            .build();
    calls = new OpenCalls(REPLY_TIMEOUT.plusMillis(settings.connectTimeoutMillis()));
  }

  private static OkHttpClient.Builder proxied(OkHttpClient.Builder client, HttpUrl endpoint) {
    HttpsProxy proxy = endpoint.isHttps() ? HttpsProxy.forHost(endpoint.host()) : null;
    if (proxy == null) {
      return client;
    }
    client.proxy(proxy.toProxy());
    if (proxy.user() == null) {
      return client;
    }
    String login = okhttp3.Credentials.basic(proxy.user(), proxy.password().reveal(), UTF_8);
    return client.proxyAuthenticator((route, challenge) ->
        challenge.request().header("Proxy-Authorization") != null
            ? null
            : challenge.request().newBuilder().header("Proxy-Authorization", login).build());
  }

  /** A control call. The permission is the RAM action that it needs. */
  byte[] json(String permission, String method, String path, @Nullable Object message)
      throws ServiceFailure {
    Body body = null;
    if (message != null) {
      body =
          new Body(
              JSON_TYPE, ByteBuffer.wrap(JSON.valueToTree(message).toString().getBytes(UTF_8)));
    }
    Request.Builder request =
        signer
            .sign(
                credentials.current(),
                method,
                url(path),
                Collections.emptyMap(),
                body,
                Instant.now())
            .addHeader("Accept-Encoding", Compression.NONE.token());
    return call(permission, request, body).content();
  }

  /** A call that carries records: the action is "pub" or "sub". */
  Reply protobuf(String permission, String action, String path, byte[] frame) throws IOException {
    boolean compressed = compression != Compression.NONE;
    Map<String, String> headers = new HashMap<>();
    headers.put(X_DATAHUB_REQUEST_ACTION, action);
    if (compressed) {
      headers.put(X_DATAHUB_CONTENT_RAW_SIZE, Integer.toString(frame.length));
    }
    Body body = new Body(PROTOBUF_TYPE, compression.compress(frame));
    Request.Builder request =
        signer
            .sign(credentials.current(), "POST", url(path), headers, body, Instant.now())
            .addHeader("Accept-Encoding", compression.token());
    if (compressed) {
      request.addHeader("Content-Encoding", compression.token());
    }
    return call(permission, request, body);
  }

  private HttpUrl url(String path) {
    return urls.computeIfAbsent(path, key -> endpoint.newBuilder().addPathSegments(key).build());
  }

  private Reply call(String permission, Request.Builder request, @Nullable Body body)
      throws ServiceFailure {
    Call call = http.newCall(request.build());
    calls.progressed(call);
    try (Response response = call.execute()) {
      if (response.isSuccessful()) {
        return new Reply(content(call, response), requestId(response));
      }
      throw failure(permission, call, response);
    } catch (ServiceFailure answer) {
      throw answer;
    } catch (IOException e) {
      if (e instanceof SSLPeerUnverifiedException || e.getCause() instanceof CertificateException) {
        throw new ServiceFailure(
            ServiceFailure.Kind.FATAL,
            "the TLS certificate of "
                + endpoint.host()
                + " is not trusted; check endpoint, or add its issuer to the JVM's trust store: "
                + e.getMessage());
      }
      // Whatever cut this connection has cut the idle ones too, and each would cost a retry.
      http.connectionPool().evictAll();
      throw new ServiceFailure(
          body != null && body.begun ? ServiceFailure.Kind.IN_DOUBT : ServiceFailure.Kind.TRANSIENT,
          "",
          "no reply from " + endpoint + (call.isCanceled() ? " in time" : ": " + e),
          e);
    } finally {
      calls.ended(call);
      if (closed) {
        http.connectionPool().evictAll();
      }
    }
  }

  private byte[] content(Call call, Response response) throws IOException {
    for (long bytes = 1; response.body().source().request(bytes); bytes += PROGRESS_BYTES) {
      if (bytes > MAX_REPLY_BYTES) {
        throw new IOException("the reply is larger than 64 MB");
      }
      calls.progressed(call);
    }
    byte[] body = response.body().bytes();
    String rawSize = response.header(X_DATAHUB_CONTENT_RAW_SIZE);
    String encoding = response.header("Content-Encoding");
    if (rawSize == null || encoding == null) {
      return body;
    }
    byte[] raw = new byte[Math.min(Integer.parseInt(rawSize), MAX_REPLY_BYTES)];
    if (Compression.named(encoding).expand(body, raw) != raw.length) {
      throw new IOException("the reply is shorter than its header says");
    }
    return raw;
  }

  private ServiceFailure failure(String permission, Call call, Response response) {
    JsonNode error = errorOf(call, response);
    String code = error.path("ErrorCode").asText();
    String words =
        code.isEmpty()
            ? "HTTP status " + response.code() + " from " + endpoint
            : words(code, error.path("ErrorMessage").asText(), requestId(response));
    return ErrorReplies.of(permission, response.code(), code, words);
  }

  /** The failure of one record of a put that has otherwise succeeded. */
  ServiceFailure failure(String permission, Reply reply, PutFailure record) {
    return ErrorReplies.of(
        permission, 200, record.code(), words(record.code(), record.message(), reply.requestId()));
  }

  private String words(String code, String message, String requestId) {
    return code + ": " + shortened(credentials.scrub(message)) + " (request id " + requestId + ")";
  }

  private static String requestId(Response response) {
    return response.header(X_DATAHUB_REQUEST_ID, "unknown");
  }

  private JsonNode errorOf(Call call, Response response) {
    try {
      return JSON.readTree(content(call, response));
    } catch (IOException notTheService) {
      return JSON.missingNode();
    }
  }

  /** The service quotes the values that it cannot parse. */
  private static String shortened(String words) {
    return words.length() > MAX_ERROR_LENGTH ? words.substring(0, MAX_ERROR_LENGTH) + "..." : words;
  }

  /** Closing also ends the calls that are open. */
  void close() {
    closed = true;
    calls.close();

    http.connectionPool().evictAll();
  }

  /** What a successful call brought. */
  @Value
  static class Reply {
    byte[] content;
    String requestId;
  }

  /** A body that OkHttp never sends twice, and that knows whether it was sent at all. */
  @RequiredArgsConstructor
  private static final class Body extends RequestBody {
    private static final int PIECE_BYTES = 32 << 10;

    private final MediaType type;
    private final ByteBuffer bytes;
    private boolean begun;

    @Override
    public MediaType contentType() {
      return type;
    }

    @Override
    public long contentLength() {
      return bytes.limit();
    }

    @Override
    public boolean isOneShot() {
      return true;
    }

    @Override
    public void writeTo(BufferedSink sink) throws IOException {
      begun = true;
      // It goes in pieces, which Okio's small pool of buffers can serve.
      for (int at = 0; at < bytes.limit(); at += PIECE_BYTES) {
        sink.write(
            bytes.array(), bytes.arrayOffset() + at, Math.min(PIECE_BYTES, bytes.limit() - at));
      }
    }
  }
}
