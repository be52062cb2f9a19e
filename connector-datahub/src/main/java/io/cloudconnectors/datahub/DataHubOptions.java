package io.cloudconnectors.datahub;

import io.cloudconnectors.core.option.OptionBuilders;
import io.cloudconnectors.core.option.TimeZoneOption;
import io.cloudconnectors.datahub.codec.Compression;
import java.util.List;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.configuration.Options;

/** The options of both the source and the sink. */
public final class DataHubOptions {
  public static final String PLUGIN = "DataHub";

  public static final Option<String> ENDPOINT =
      OptionBuilders.text(
          "endpoint", "The service's address, such as https://dh-cn-hangzhou.aliyuncs.com.");
  public static final Option<String> PROJECT =
      OptionBuilders.text("project", "The topic's project.");
  public static final Option<String> TOPIC = OptionBuilders.text("topic", "The topic.");
  public static final Option<String> ACCESS_ID =
      OptionBuilders.text("accessId", "The AccessKey's id.");
  public static final Option<String> ACCESS_KEY =
      OptionBuilders.text("accessKey", "The AccessKey's secret.");
  public static final Option<String> SECURITY_TOKEN =
      OptionBuilders.text("securityToken", "The STS token of a temporary AccessKey.");
  public static final Option<String> ROLE_ARN =
      OptionBuilders.text("role_arn", "A RAM role to assume with those credentials.");
  public static final Option<String> EXTERNAL_ID =
      OptionBuilders.text("external_id", "Goes with role_arn.");
  public static final Option<String> STS_ENDPOINT =
      OptionBuilders.text("sts_endpoint", "The host at which the role is assumed.");
  public static final Option<Integer> TIMEOUT =
      Options.key("timeout")
          .intType()
          .defaultValue(3000)
          .withDescription("How many milliseconds a connection may take to open.");
  public static final Option<Compression> COMPRESSION =
      Options.key("compression")
          .enumType(Compression.class)
          .defaultValue(Compression.LZ4)
          .withDescription("How records are compressed on their way.");

  public static final List<Option<?>> ALL =
      OptionBuilders.group(
          ENDPOINT,
          PROJECT,
          TOPIC,
          ACCESS_ID,
          ACCESS_KEY,
          SECURITY_TOKEN,
          ROLE_ARN,
          EXTERNAL_ID,
          STS_ENDPOINT,
          TIMEOUT,
          COMPRESSION,
          TimeZoneOption.TIME_ZONE);

  private DataHubOptions() {}
}
