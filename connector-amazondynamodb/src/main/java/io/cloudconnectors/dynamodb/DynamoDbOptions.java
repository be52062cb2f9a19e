package io.cloudconnectors.dynamodb;

import io.cloudconnectors.core.option.OptionBuilders;
import io.cloudconnectors.core.option.TimeFormats;
import java.net.URL;
import java.util.List;
import org.apache.seatunnel.api.configuration.Option;

/** The options of both the source and the sink. */
public final class DynamoDbOptions {
  public static final String PLUGIN = "AmazonDynamoDB";

  public static final Option<String> TABLE =
      OptionBuilders.text("table", "The table's name or ARN.");
  public static final Option<String> URL =
      OptionBuilders.text("url", "The endpoint; by default the region's.");
  public static final Option<String> STREAM_URL =
      OptionBuilders.text(
          "stream_url", "The endpoint of DynamoDB Streams; by default that which goes with url.");
  public static final Option<String> S3_URL =
      OptionBuilders.text(
          "s3_url", "The endpoint of S3, for exports; by default that which goes with url.");
  public static final Option<String> REGION =
      OptionBuilders.text("region", "By default from the url or AWS's region chain.");
  public static final Option<String> ACCESS_KEY_ID =
      OptionBuilders.text("access_key_id", "By default from AWS's credential chain.");
  public static final Option<String> SECRET_ACCESS_KEY =
      OptionBuilders.text("secret_access_key", "Goes with access_key_id.");
  public static final Option<String> SESSION_TOKEN =
      OptionBuilders.text("session_token", "Goes with a temporary key pair.");
  public static final Option<String> ROLE_ARN =
      OptionBuilders.text("role_arn", "A role to assume with those credentials.");
  public static final Option<String> EXTERNAL_ID =
      OptionBuilders.text("external_id", "Goes with role_arn.");

  public static final List<Option<?>> CONNECTION =
      OptionBuilders.group(
          TABLE,
          URL,
          STREAM_URL,
          S3_URL,
          REGION,
          ACCESS_KEY_ID,
          SECRET_ACCESS_KEY,
          SESSION_TOKEN,
          ROLE_ARN,
          EXTERNAL_ID);

  public static final List<Option<?>> ALL =
      OptionBuilders.group(CONNECTION, TimeFormats.TIME_FORMATS);

  private DynamoDbOptions() {}
}
