package io.cloudconnectors.core.value;

import io.cloudconnectors.core.failure.BadValueException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;

/** Where a TIMESTAMP, which has no zone, meets a service that stores instants. */
public final class TimeZones {
  private TimeZones() {}

  /**
   * A time that the zone's clocks show twice is taken as the first. One that they skip is refused.
   */
  public static Instant toInstant(LocalDateTime time, ZoneId zone) {
    List<ZoneOffset> offsets = zone.getRules().getValidOffsets(time);
    if (offsets.isEmpty()) {
      throw new BadValueException(
          time + " does not exist in " + zone + ", whose clocks skip it; check time_zone");
    }
    return time.toInstant(offsets.get(0));
  }
}
