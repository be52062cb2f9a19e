package io.cloudconnectors.datahub;

import io.cloudconnectors.core.value.TimeZones;
import io.cloudconnectors.datahub.client.Compression;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.configuration.Options;

/** The options that the source and the sink share. */
public final class DataHubOptions {
  public static final String PLUGIN = "DataHub";

  public static final Option<String> ENDPOINT =
      Options.key("endpoint")
          .stringType()
          .noDefaultValue()
          .withDescription("The service's address, such as https://dh-cn-hangzhou.aliyuncs.com.");
  public static final Option<String> PROJECT =
      Options.key("project").stringType().noDefaultValue().withDescription("The topic's project.");
  public static final Option<String> TOPIC =
      Options.key("topic").stringType().noDefaultValue().withDescription("The topic.");
  public static final Option<String> ACCESS_ID =
      Options.key("accessId").stringType().noDefaultValue().withDescription("The AccessKey's id.");
  public static final Option<String> ACCESS_KEY =
      Options.key("accessKey")
          .stringType()
          .noDefaultValue()
          .withDescription("The AccessKey's secret.");
  public static final Option<String> SECURITY_TOKEN =
      Options.key("securityToken")
          .stringType()
          .noDefaultValue()
          .withDescription("The STS token of a temporary AccessKey.");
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

  private DataHubOptions() {}

  /** These options, and a plugin's own. */
  public static List<Option<?>> and(Option<?>... own) {
    List<Option<?>> all = new ArrayList<>();
    Collections.addAll(all, ENDPOINT, PROJECT, TOPIC, ACCESS_ID, ACCESS_KEY, SECURITY_TOKEN);
    Collections.addAll(all, TIMEOUT, COMPRESSION, TimeZones.TIME_ZONE);
    Collections.addAll(all, own);
    return all;
  }
}
