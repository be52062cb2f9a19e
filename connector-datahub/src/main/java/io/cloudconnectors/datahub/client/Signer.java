package io.cloudconnectors.datahub.client;

import static com.aliyun.datahub.client.common.DatahubConstant.X_DATAHUB_CLIENT_VERSION;
import static com.aliyun.datahub.client.common.DatahubConstant.X_DATAHUB_SECURITY_TOKEN;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import io.cloudconnectors.core.option.Secret;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import lombok.Value;
import okhttp3.HttpUrl;
import okhttp3.Request;
import okhttp3.RequestBody;
import org.jspecify.annotations.Nullable;

/**
 * Makes signed requests. Thread-safe. The SDK's interceptor signs the same, but builds a date
 * format and copies the request twice each time.
 */
final class Signer {
  private static final DateTimeFormatter HTTP_DATE =
      DateTimeFormatter.ofPattern("EEE, dd MMM yyyy HH:mm:ss 'GMT'", Locale.US)
          .withZone(ZoneOffset.UTC);

  private volatile @Nullable Stamp latest;

  /** What the requests of one key in one second since 1970 share. */
  @Value
  private static class Stamp {
    Secret key;
    long second;
    String date;
    HashFunction hmac;
  }

  /**
   * A request to which only unsigned headers may be added.
   *
   * @param own the call's x-datahub headers, in lower case
   */
  Request.Builder sign(
      Credentials credentials,
      String method,
      HttpUrl url,
      Map<String, String> own,
      @Nullable RequestBody body,
      Instant now) {
    SortedMap<String, String> headers = new TreeMap<>(own);
    headers.put(X_DATAHUB_CLIENT_VERSION, "1.1");
    Secret token = credentials.token();
    if (token != null) {
      headers.put(X_DATAHUB_SECURITY_TOKEN, token.reveal());
    }
    Stamp stamp = stamp(credentials.key(), now);
    String date = stamp.date();
    Request.Builder request = new Request.Builder().url(url).method(method, body);
    StringBuilder text = new StringBuilder(method).append('\n');
    text.append(body == null ? "" : body.contentType()).append('\n').append(date).append('\n');
    headers.forEach((name, value) -> {
      request.addHeader(name, value);
      text.append(name).append(':').append(value).append('\n');
    });
    byte[] signature = stamp.hmac().hashString(text.append(url.encodedPath()), UTF_8).asBytes();
    return request
        .addHeader("Date", date)
        .addHeader(
            "Authorization",
            "DATAHUB " + credentials.id() + ":" + Base64.getEncoder().encodeToString(signature));
  }

  private Stamp stamp(Secret key, Instant now) {
    Stamp stamp = latest;
    if (stamp == null || stamp.second() != now.getEpochSecond() || !stamp.key().equals(key)) {
      stamp =
          new Stamp(
              key,
              now.getEpochSecond(),
              HTTP_DATE.format(now),
              Hashing.hmacSha1(key.reveal().getBytes(UTF_8)));
      latest = stamp;
    }
    return stamp;
  }
}
