package io.cloudconnectors.dynamodb;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.configuration.Options;

/** The options of both source and sink. */
public final class DynamoDbOptions {
  public static final String PLUGIN = "AmazonDynamoDB";

  public static final Option<String> TABLE = text("table", "The table's name or ARN.");
  public static final Option<String> URL = text("url", "The endpoint; by default the region's.");
  public static final Option<String> REGION =
      text("region", "By default from the url or AWS's region chain.");
  public static final Option<String> ACCESS_KEY_ID =
      text("access_key_id", "By default from AWS's credential chain.");
  public static final Option<String> SECRET_ACCESS_KEY =
      text("secret_access_key", "Goes with access_key_id.");
  public static final Option<String> SESSION_TOKEN =
      text("session_token", "Goes with a temporary key pair.");
  public static final Option<String> ROLE_ARN =
      text("role_arn", "A role to assume with those credentials.");
  public static final Option<String> EXTERNAL_ID = text("external_id", "Goes with role_arn.");

  private DynamoDbOptions() {}

  /** These options and a source's or sink's own. */
  public static List<Option<?>> and(Option<?>... more) {
    List<Option<?>> all =
        new ArrayList<>(
            Arrays.asList(
                TABLE,
                URL,
                REGION,
                ACCESS_KEY_ID,
                SECRET_ACCESS_KEY,
                SESSION_TOKEN,
                ROLE_ARN,
                EXTERNAL_ID));
    Collections.addAll(all, more);
    return all;
  }

  private static Option<String> text(String key, String description) {
    return Options.key(key).stringType().noDefaultValue().withDescription(description);
  }
}
