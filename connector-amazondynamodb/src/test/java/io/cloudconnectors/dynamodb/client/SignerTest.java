package io.cloudconnectors.dynamodb.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.http.auth.spi.signer.HttpSigner;
import software.amazon.awssdk.identity.spi.AwsCredentialsIdentity;

class SignerTest {
  private static final String REGION = "eu-west-1";
  private static final List<String> ENDPOINTS =
      List.of(
          "https://dynamodb.eu-west-1.amazonaws.com",
          "https://dynamodb.eu-west-1.amazonaws.com:443/",
          "http://127.0.0.1:8000",
          "http://[::1]:443",
          "http://localhost/a%20b/./c/",
          "http://localhost:80/a/../b+c");
  private static final List<AwsCredentialsIdentity> IDENTITIES =
      List.of(
          AwsBasicCredentials.create("id", "key"),
          AwsBasicCredentials.create("id", "other/key+"),
          AwsSessionCredentials.create("id", "key", "token=="),
          AwsSessionCredentials.create(" id ", " key\n", " renewed\n"));

  /** One signer lives through changes of identity, second and day. */
  @Property(seed = "1", tries = 100)
  void requestsAreThoseOfTheSdksSigner(@ForAll long seed, @ForAll byte[] body) {
    Random random = new Random(seed);
    URI endpoint = URI.create(ENDPOINTS.get(random.nextInt(ENDPOINTS.size())));
    Signer signer = new Signer(endpoint, REGION);
    Instant now = Instant.parse("2026-12-31T23:59:58Z");
    for (int call = 0; call < 20; call++) {
      now = now.plusMillis(random.nextInt(400));
      AwsCredentialsIdentity identity = IDENTITIES.get(random.nextInt(IDENTITIES.size()));
      String target = "DynamoDB_20120810." + (random.nextBoolean() ? "Scan" : "BatchWriteItem");

      SdkHttpRequest ours = signer.sign(target, body, identity, now);

      SdkHttpRequest theirs = signedBySdk(endpoint, target, body, identity, now);
      assertThat(ours.getUri()).isEqualTo(theirs.getUri());
      // The transport sets the Host.
      assertThat(ours.toBuilder().removeHeader("User-Agent").headers())
          .isEqualTo(theirs.toBuilder().removeHeader("Host").headers());
    }
  }

  private static SdkHttpRequest signedBySdk(
      URI endpoint, String target, byte[] body, AwsCredentialsIdentity identity, Instant now) {
    SdkHttpRequest request =
        SdkHttpRequest.builder()
            .method(SdkHttpMethod.POST)
            .uri(endpoint.getPath().isEmpty() ? endpoint.resolve("/") : endpoint)
            .putHeader("Content-Type", "application/x-amz-json-1.0")
            .putHeader("Content-Length", Integer.toString(body.length))
            .putHeader("X-Amz-Target", target)
            .build();
    return AwsV4HttpSigner.create()
        .sign(signing ->
            signing
                .identity(identity)
                .request(request)
                .payload(ContentStreamProvider.fromByteArray(body))
                .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "dynamodb")
                .putProperty(AwsV4HttpSigner.REGION_NAME, REGION)
                .putProperty(HttpSigner.SIGNING_CLOCK, Clock.fixed(now, ZoneOffset.UTC)))
        .request();
  }
}
