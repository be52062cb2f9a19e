package io.cloudconnectors.dynamodb.client;

import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.option.Secret;
import io.cloudconnectors.dynamodb.DynamoDbOptions;
import java.io.Serializable;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lombok.Value;
import org.apache.seatunnel.api.configuration.Option;
import org.jspecify.annotations.Nullable;

/** Where DynamoDB is and who we are to it. What is null is left to AWS's usual chains. */
@Value
public class ConnectionSettings implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final Pattern AWS_HOST =
      Pattern.compile("(?:^|\\.)(?:dynamodb|dynamodb-fips|ddb)\\.([a-z]+(?:-[a-z]+)+-\\d+)\\.");
  private static final Pattern REGION = Pattern.compile("[a-z0-9-]+");
  private static final Pattern HEADER_SAFE = Pattern.compile("[!-~]+");

  @Nullable URI url;
  @Nullable URI streamUrl;
  @Nullable URI s3Url;
  @Nullable String region;
  @Nullable Secret accessKeyId;
  @Nullable Secret secretAccessKey;
  @Nullable Secret sessionToken;
  @Nullable String roleArn;
  @Nullable Secret externalId;

  /** The region is that of the table's ARN, if the job gives one. */
  static ConnectionSettings from(JobOptions options, @Nullable String tableRegion) {
    requireWith(options, DynamoDbOptions.ACCESS_KEY_ID, DynamoDbOptions.SECRET_ACCESS_KEY);
    requireWith(options, DynamoDbOptions.SECRET_ACCESS_KEY, DynamoDbOptions.ACCESS_KEY_ID);
    requireWith(options, DynamoDbOptions.SESSION_TOKEN, DynamoDbOptions.ACCESS_KEY_ID);
    requireWith(options, DynamoDbOptions.EXTERNAL_ID, DynamoDbOptions.ROLE_ARN);
    URI url = url(options, DynamoDbOptions.URL);
    return new ConnectionSettings(
        url,
        url(options, DynamoDbOptions.STREAM_URL),
        url(options, DynamoDbOptions.S3_URL),
        region(options, url, tableRegion),
        headerValue(options, DynamoDbOptions.ACCESS_KEY_ID),
        options.secret(DynamoDbOptions.SECRET_ACCESS_KEY),
        headerValue(options, DynamoDbOptions.SESSION_TOKEN),
        options.find(DynamoDbOptions.ROLE_ARN),
        options.secret(DynamoDbOptions.EXTERNAL_ID));
  }

  private static void requireWith(JobOptions options, Option<?> given, Option<?> needed) {
    if (options.has(given) && !options.has(needed)) {
      throw options.invalid(
          "option " + given.key() + " needs " + needed.key() + "; give both or neither");
    }
  }

  private static @Nullable Secret headerValue(JobOptions options, Option<String> option) {
    Secret secret = options.secret(option);
    if (secret != null && !HEADER_SAFE.matcher(secret.reveal()).matches()) {
      throw options.invalid(
          "option " + option.key() + " holds a space, a line break or a character outside ASCII");
    }
    return secret;
  }

  private static @Nullable URI url(JobOptions options, Option<String> option) {
    if (!options.has(option)) {
      return null;
    }
    // The text is not shown: it may hold a password.
    ConnectorException malformed =
        options.invalid(
            "option "
                + option.key()
                + " must be like https://dynamodb.us-east-1.amazonaws.com or http://127.0.0.1:8000");
    try {
      URI url = new URI(options.get(option));
      String scheme = String.valueOf(url.getScheme()).toLowerCase(Locale.ROOT);
      if (!scheme.matches("https?")
          || url.getAuthority() == null
          || url.getAuthority().contains("@")
          || url.getQuery() != null) {
        throw malformed;
      }
      return new URI(
          scheme + "://" + url.getRawAuthority().toLowerCase(Locale.ROOT) + url.getRawPath());
    } catch (URISyntaxException e) {
      throw malformed;
    }
  }

  private static @Nullable String region(
      JobOptions options, @Nullable URI url, @Nullable String tableRegion) {
    Matcher host = AWS_HOST.matcher(url == null ? "" : url.getAuthority());
    String urlRegion = host.find() ? host.group(1) : null;
    if (tableRegion != null) {
      if (urlRegion != null && !urlRegion.equals(tableRegion)) {
        throw options.invalid(
            "the table's ARN is in " + tableRegion + ", and url in " + urlRegion + "; remove url");
      }
      return tableRegion;
    }
    if (options.has(DynamoDbOptions.REGION)) {
      String region =
          options.get(DynamoDbOptions.REGION).toLowerCase(Locale.ROOT).replace('_', '-');
      if (!REGION.matcher(region).matches()) {
        throw options.invalid(
            "option region must be like us-east-1, not " + Excerpt.quoted(region));
      }
      return region;
    }
    return urlRegion;
  }
}
