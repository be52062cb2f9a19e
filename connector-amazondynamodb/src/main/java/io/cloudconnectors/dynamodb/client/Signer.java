package io.cloudconnectors.dynamodb.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.identity.spi.AwsCredentialsIdentity;
import software.amazon.awssdk.identity.spi.AwsSessionCredentialsIdentity;
import software.amazon.awssdk.utils.BinaryUtils;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/**
 * Makes the signed requests of one endpoint, by Signature Version 4. Thread-safe.
 *
 * <p>They all have one form, so most of what is signed holds for a whole second. The SDK's signer
 * works it all out for each request, which would take a fifth of a write's CPU.
 */
final class Signer {
  private static final String ALGORITHM = "AWS4-HMAC-SHA256";
  private static final String CONTENT_TYPE = "application/x-amz-json-1.0";
  private static final String HMAC = "HmacSHA256";
  private static final DateTimeFormatter DATE_TIME =
      DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

  private final String region;
  private final SdkHttpRequest unsigned;
  private final String host;
  private final String path;
  private volatile @Nullable Stamp latest;

  Signer(URI endpoint, String region) {
    this.region = region;
    this.unsigned =
        SdkHttpRequest.builder()
            .method(SdkHttpMethod.POST)
            .uri(endpoint.getPath().isEmpty() ? endpoint.resolve("/") : endpoint)
            .putHeader("Content-Type", CONTENT_TYPE)
            .putHeader("User-Agent", "seatunnel-cloud-connectors")
            .build();
    this.host =
        SdkHttpUtils.isUsingStandardPort(unsigned.protocol(), unsigned.port())
            ? unsigned.host()
            : unsigned.host() + ":" + unsigned.port();
    // The specification asks for the path, which is encoded already, to be encoded again.
    this.path = SdkHttpUtils.urlEncodeIgnoreSlashes(unsigned.getUri().normalize().getRawPath());
  }

  /** The target names the operation, such as "DynamoDB_20120810.Scan". */
  SdkHttpRequest sign(String target, byte[] body, AwsCredentialsIdentity identity, Instant now) {
    try {
      Stamp stamp = latest;
      if (stamp == null
          || stamp.second != now.getEpochSecond()
          || !stamp.identity.equals(identity)) {
        stamp = new Stamp(identity, now);
        latest = stamp;
      }
      return stamp.sign(target, body);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every JVM has SHA-256", e);
    }
  }

  private static String sha256(byte[] content) throws GeneralSecurityException {
    return BinaryUtils.toHex(MessageDigest.getInstance("SHA-256").digest(content));
  }

  private static byte[] hmac(byte[] key, String text) throws GeneralSecurityException {
    Mac mac = Mac.getInstance(HMAC);
    mac.init(new SecretKeySpec(key, HMAC));
    return mac.doFinal(text.getBytes(UTF_8));
  }

  /** What all of an identity's requests in one second share. */
  private final class Stamp {
    private final AwsCredentialsIdentity identity;
    private final long second;
    private final SdkHttpRequest dated;
    private final byte[] key;

    // The fixed parts of the canonical request, the text to sign and the Authorization header.
    private final String typeAndHost;
    private final String dateAndToken;
    private final String headerNames;
    private final String textStart;
    private final String authorizationStart;

    Stamp(AwsCredentialsIdentity identity, Instant now) throws GeneralSecurityException {
      this.identity = identity;
      second = now.getEpochSecond();
      String time = DATE_TIME.format(now);
      String scope = time.substring(0, time.indexOf('T')) + "/" + region + "/dynamodb/aws4_request";
      byte[] derived = ("AWS4" + identity.secretAccessKey().trim()).getBytes(UTF_8);
      for (String part : scope.split("/", -1)) {
        derived = hmac(derived, part);
      }
      key = derived;
      String token =
          identity instanceof AwsSessionCredentialsIdentity
              ? ((AwsSessionCredentialsIdentity) identity).sessionToken().trim()
              : null;
      SdkHttpRequest.Builder request = unsigned.toBuilder().putHeader("X-Amz-Date", time);
      dated = (token == null ? request : request.putHeader("X-Amz-Security-Token", token)).build();
      typeAndHost = "\ncontent-type:" + CONTENT_TYPE + "\nhost:" + host;
      dateAndToken =
          "\nx-amz-date:" + time + (token == null ? "" : "\nx-amz-security-token:" + token);
      headerNames =
          "content-length;content-type;host;x-amz-content-sha256;x-amz-date;"
              + (token == null ? "" : "x-amz-security-token;")
              + "x-amz-target";
      textStart = ALGORITHM + "\n" + time + "\n" + scope + "\n";
      authorizationStart =
          ALGORITHM
              + " Credential="
              + identity.accessKeyId().trim()
              + "/"
              + scope
              + ", SignedHeaders="
              + headerNames
              + ", Signature=";
    }

    SdkHttpRequest sign(String target, byte[] body) throws GeneralSecurityException {
      String length = Integer.toString(body.length);
      String hash = sha256(body);
      String canonical =
          ("POST\n" + path + "\n")
              + ("\ncontent-length:" + length + typeAndHost)
              + ("\nx-amz-content-sha256:" + hash + dateAndToken)
              + ("\nx-amz-target:" + target)
              + ("\n\n" + headerNames + "\n" + hash);
      byte[] signature = hmac(key, textStart + sha256(canonical.getBytes(UTF_8)));
      return dated.toBuilder()
          .putHeader("Authorization", authorizationStart + BinaryUtils.toHex(signature))
          .putHeader("Content-Length", length)
          .putHeader("x-amz-content-sha256", hash)
          .putHeader("X-Amz-Target", target)
          .build();
    }
  }
}
