package io.cloudconnectors.core.option;

import io.cloudconnectors.core.failure.Excerpt;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Locale;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.configuration.Options;

/**
 * The option of the plugins that convert between a TIMESTAMP, which has no zone, and an instant.
 */
public final class TimeZoneOption {
  public static final Option<String> TIME_ZONE =
      Options.key("time_zone")
          .stringType()
          .defaultValue("UTC")
          .withDescription("The zone of TIMESTAMP values, such as Asia/Shanghai or +08:00.");

  private TimeZoneOption() {}

  public static ZoneId from(JobOptions options) {
    String text = options.get(TIME_ZONE);
    String id =
        ZoneId.getAvailableZoneIds().stream()
            .filter(text::equalsIgnoreCase)
            .findAny()
            .orElse(text.toUpperCase(Locale.ROOT));
    try {
      return ZoneId.of(id).normalized();
    } catch (DateTimeException e) {
      throw options.invalid(
          "option time_zone must be a zone such as Asia/Shanghai or +08:00, not "
              + Excerpt.quoted(text));
    }
  }
}
