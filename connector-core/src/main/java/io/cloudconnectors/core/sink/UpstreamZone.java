package io.cloudconnectors.core.sink;

import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.option.TimeZoneOption;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.FieldHint;
import io.cloudconnectors.core.value.FieldType;
import java.io.Serializable;
import java.time.ZoneId;
import java.time.ZoneOffset;
import lombok.AccessLevel;
import lombok.Getter;
import lombok.RequiredArgsConstructor;

/** The zone of upstream's TIMESTAMP values, for a sink that must make instants of them. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
public final class UpstreamZone implements Serializable {
  private static final long serialVersionUID = 1L;

  /** The job's {@code time_zone}, or else UTC. */
  @Getter private final ZoneId id;

  private final boolean given;
  private final Upstream upstream;

  public static UpstreamZone from(JobOptions options, Upstream upstream) {
    return new UpstreamZone(
        TimeZoneOption.from(options), options.has(TimeZoneOption.TIME_ZONE), upstream);
  }

  /**
   * Fails if the field is a TIMESTAMP that may be in another zone than UTC, and the job does not
   * say. Other connectors show an instant in the JVM's zone, and a local time as it is.
   */
  public void requireKnown(String table, Field field) {
    if (given || field.type().kind() != FieldType.Kind.TIMESTAMP) {
      return;
    }
    ZoneId own = ZoneId.systemDefault();
    if (upstream.ours()
        ? (upstream.hints(FieldHint.LOCAL_TIME, field)
            || (!upstream.asPlanned()
                && upstream.notes().containsKey(TimeZoneOption.TIME_ZONE.key())))
        : !own.normalized().equals(ZoneOffset.UTC)) {
      throw ConnectorException.invalidJob(
          "Cannot write to "
              + table
              + ": the TIMESTAMP field "
              + Excerpt.of(field.name())
              + " has no zone, and "
              + (upstream.ours() ? "its source has a time_zone" : "this JVM runs in " + own)
              + "; set time_zone in the sink to the zone of its values, or to UTC");
    }
  }
}
