package io.cloudconnectors.dynamodb.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cloudconnectors.core.source.Snapshots;
import io.cloudconnectors.core.source.Split;
import io.cloudconnectors.core.value.Times;
import io.cloudconnectors.dynamodb.client.StreamClient.Shard;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lombok.Value;
import org.jspecify.annotations.Nullable;

/**
 * Which stream a job follows, and since when. It is the table's state, so a restored job keeps that
 * of its first plan. It is also the range of each of the stream's splits.
 */
@Value
class StreamStart implements Serializable {
  private static final long serialVersionUID = 1L;

  static final Duration RETENTION = Duration.ofHours(24);

  private static final Pattern TEXT = Pattern.compile("(snapshot|start) (\\d+) (.+)");
  private static final Pattern SHARD_ID = Pattern.compile("shardId-0*(\\d{1,15})-.*");

  /** How long before or after its parent's last record a shard is taken to have opened at most. */
  private static final Duration HANDOVER = Duration.ofMinutes(1);

  String arn;

  /** The job must emit every change from this second on. Such changes are called "owed". */
  Instant since;

  boolean afterSnapshot;

  /** Returns null for the state or the range of a scan. */
  static @Nullable StreamStart fromBytes(byte[] bytes) {
    Matcher parts = TEXT.matcher(new String(bytes, UTF_8));
    return parts.matches()
        ? new StreamStart(
            parts.group(3),
            Instant.ofEpochSecond(Long.parseLong(parts.group(2))),
            parts.group(1).equals("snapshot"))
        : null;
  }

  byte[] toBytes() {
    return version1Name().getBytes(UTF_8);
  }

  /** Format version 1 kept the start as the name of the split that is {@link Snapshots#END} now. */
  String version1Name() {
    return (afterSnapshot ? "snapshot " : "start ") + since.getEpochSecond() + " " + arn;
  }

  /** A stream's ARN ends with that time. */
  Instant enabledAt() {
    return Times.toInstant(arn.substring(arn.lastIndexOf('/') + 1), ZoneOffset.UTC);
  }

  Split split(String name, List<String> parents) {
    return Split.of(name, toBytes()).withParents(parents);
  }

  /**
   * When a shard opened. The service tells only in the shard's id, where AWS's own consumers read
   * it too. Without that, nothing is taken to be older than the start.
   */
  Instant opening(String shard) {
    Matcher id = SHARD_ID.matcher(shard);
    return id.matches() ? Instant.ofEpochMilli(Long.parseLong(id.group(1))) : since;
  }

  /** Whether the shard opened so early that none of its ancestors holds a change that is owed. */
  boolean spans(Shard shard) {
    return opening(shard.id()).isBefore(since.minus(HANDOVER));
  }
}
