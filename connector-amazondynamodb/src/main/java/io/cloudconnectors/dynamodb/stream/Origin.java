package io.cloudconnectors.dynamodb.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cloudconnectors.core.source.Split;
import io.cloudconnectors.dynamodb.client.StreamClient.Shard;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lombok.Value;
import org.jspecify.annotations.Nullable;

/**
 * Which stream a job follows, and since when. A restored job is planned anew, but must keep the
 * origin of its first start. So the origin is itself a split, without rows, whose name says all
 * this; and it is the range of every shard.
 *
 * <p>After a snapshot it also stands between the scan's segments and the shards, as the child of
 * the former and a parent of the latter.
 */
@Value
class Origin implements Serializable {
  private static final long serialVersionUID = 1L;

  static final Duration RETENTION = Duration.ofHours(24);

  private static final Pattern NAME = Pattern.compile("(snapshot|start) (\\d+) (.+)");
  private static final Pattern SHARD_ID = Pattern.compile("shardId-0*(\\d{1,15})-.*");

  /** How long before or after its parent's last record a shard is taken to have opened at most. */
  private static final Duration HANDOVER = Duration.ofMinutes(1);

  String arn;

  /** The job must emit every change from this second on. Such changes are called "owed". */
  Instant since;

  boolean afterSnapshot;

  /** Null if that is another split's name. */
  static @Nullable Origin named(String name) {
    Matcher parts = NAME.matcher(name);
    return parts.matches()
        ? new Origin(
            parts.group(3),
            Instant.ofEpochSecond(Long.parseLong(parts.group(2))),
            parts.group(1).equals("snapshot"))
        : null;
  }

  /** Null for a scan's segment. */
  static @Nullable Origin of(Split split) {
    return named(new String(split.range(), UTF_8));
  }

  String name() {
    return (afterSnapshot ? "snapshot " : "start ") + since.getEpochSecond() + " " + arn;
  }

  Split split(String name, List<String> parents) {
    return Split.of(name, name().getBytes(UTF_8)).withParents(parents);
  }

  /**
   * When a shard opened. The service tells only in the shard's id, where AWS's own consumers read
   * it too. Without that, nothing is taken to be older than the origin.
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
