package io.cloudconnectors.core.value;

import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.option.JobOptions;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.configuration.Options;

/** Where a TIMESTAMP, which has no zone, meets a service that stores instants. */
public final class TimeZones {
  /** For the plugins that convert between the two to declare. */
  public static final Option<String> TIME_ZONE =
      Options.key("time_zone")
          .stringType()
          .defaultValue("UTC")
          .withDescription("The zone of TIMESTAMP values, such as Asia/Shanghai or +08:00.");

  private TimeZones() {}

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

  /** Of a time that the zone's clocks show twice, the first. One that they skip is refused. */
  public static Instant toInstant(LocalDateTime time, ZoneId zone) {
    List<ZoneOffset> offsets = zone.getRules().getValidOffsets(time);
    if (offsets.isEmpty()) {
      throw new BadValueException(
          time + " does not exist in " + zone + ", whose clocks skip it; check time_zone");
    }
    return time.toInstant(offsets.get(0));
  }
}
