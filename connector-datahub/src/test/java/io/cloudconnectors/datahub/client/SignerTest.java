package io.cloudconnectors.datahub.client;

import static org.assertj.core.api.Assertions.assertThat;

import com.aliyun.datahub.client.auth.AliyunAccount;
import com.aliyun.datahub.client.common.DateFormat;
import io.cloudconnectors.core.option.Secret;
import java.time.Instant;
import java.util.Date;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.NotEmpty;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;

class SignerTest {
  private static final String PROTOBUF = "application/x-protobuf";

  @Property(seed = "1", tries = 200)
  void requestsAreThoseOfTheSdksSigner(
      @ForAll @NotEmpty @CharRange(from = '!', to = '~') String secret,
      @ForAll boolean temporary,
      @ForAll boolean put,
      @ForAll String subscription,
      @ForAll @LongRange(max = 4_000_000_000_000L) long millis) {
    HttpUrl url =
        HttpUrl.get("http://127.0.0.1/projects/p")
            .newBuilder()
            .addPathSegment(subscription)
            .build();
    String method = put ? "POST" : "GET";
    RequestBody body = put ? RequestBody.create(new byte[1], MediaType.get(PROTOBUF)) : null;
    Map<String, String> own =
        put
            ? Map.of("x-datahub-request-action", "pub", "x-datahub-content-raw-size", "1")
            : Map.of();
    Credentials credentials =
        new Credentials("id", new Secret(secret), temporary ? new Secret("token") : null);
    Signer signer = new Signer();
    signer.sign(
        new Credentials("id", new Secret("the key before"), null),
        method,
        url,
        own,
        body,
        Instant.ofEpochMilli(millis));

    for (long now = millis; now < millis + 2_000; now += 400) {
      Request ours =
          signer.sign(credentials, method, url, own, body, Instant.ofEpochMilli(now)).build();

      Request.Builder theirs =
          new Request.Builder()
              .url(url)
              .method(method, body)
              .header("x-datahub-client-version", "1.1")
              .header("Date", DateFormat.getDateTimeFormat().format(new Date(now)))
              .header("Content-Type", put ? PROTOBUF : "");
      own.forEach(theirs::header);
      new AliyunAccount("id", secret, temporary ? "token" : null).addAuthHeaders(theirs);
      // OkHttp adds the body's type as it sends.
      assertThat(ours.headers())
          .containsExactlyInAnyOrderElementsOf(
              theirs.removeHeader("Content-Type").build().headers());
    }
  }
}
