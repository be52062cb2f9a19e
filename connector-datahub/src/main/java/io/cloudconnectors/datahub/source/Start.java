package io.cloudconnectors.datahub.source;

import com.aliyun.datahub.client.model.SubscriptionOffset;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.value.Times;
import io.cloudconnectors.datahub.client.Shard;
import io.cloudconnectors.datahub.client.TopicClient;
import java.io.Serializable;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import lombok.Value;
import org.jspecify.annotations.Nullable;

/** Where a job without a checkpoint begins. */
@Value
class Start implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Epoch milliseconds since 1973. Fewer digits would be seconds, or a date without dashes. */
  private static final Pattern MILLIS = Pattern.compile("\\d{12,13}");

  private static final Pattern SUBSCRIPTION_ID = Pattern.compile("[\\w-]+");

  /** The values of {@code start_mode}. */
  enum Mode {
    EARLIEST,
    LATEST,
    TIMESTAMP,
    SUBSCRIPTION
  }

  Mode mode;
  long millis;
  @Nullable String subscription;

  static Start from(JobOptions options, ZoneId zone) {
    Mode mode = options.get(DataHubSourceFactory.START_MODE);
    if (mode != Mode.TIMESTAMP && options.has(DataHubSourceFactory.START_TIMESTAMP)) {
      throw options.invalid("option start_timestamp needs start_mode = timestamp");
    }
    String subscription =
        mode == Mode.SUBSCRIPTION
            ? options.get(DataHubSourceFactory.SUBSCRIPTION_ID)
            : options.find(DataHubSourceFactory.SUBSCRIPTION_ID);
    if (subscription != null && !SUBSCRIPTION_ID.matcher(subscription).matches()) {
      throw options.invalid(
          "option subscription_id is " + Excerpt.quoted(subscription) + ", which is no such id");
    }
    return new Start(
        mode, mode == Mode.TIMESTAMP ? millis(options, zone) : Position.UNKNOWN, subscription);
  }

  private static long millis(JobOptions options, ZoneId zone) {
    String text = options.get(DataHubSourceFactory.START_TIMESTAMP);
    Instant time;
    try {
      time =
          MILLIS.matcher(text).matches()
              ? Instant.ofEpochMilli(Long.parseLong(text))
              : Times.toInstant(text, zone);
    } catch (BadValueException e) {
      throw options.invalid(
          "option start_timestamp is not epoch milliseconds, and " + e.getMessage());
    }
    if (time.isAfter(Instant.now())) {
      throw options.invalid(
          "option start_timestamp is " + time + ", which has not come yet; check time_zone");
    }
    return time.isBefore(Instant.EPOCH) ? 0 : time.toEpochMilli();
  }

  /**
   * Each shard's first position. A job that is restored is planned again and ignores the result, so
   * whether these still exist is left to the readers.
   */
  Map<String, Position> positions(TopicClient client, List<String> shards) {
    // Asked in every mode, so that a wrong subscription fails the job at its start.
    Map<String, SubscriptionOffset> offsets =
        subscription == null
            ? Collections.emptyMap()
            : client.withRetries(
                "read the subscription to",
                () -> client.offsets(Objects.requireNonNull(subscription), shards));
    Map<String, Position> positions = new HashMap<>();
    for (String shard : shards) {
      SubscriptionOffset offset = offsets.get(shard);
      if (mode == Mode.LATEST) {
        long end = client.withRetries("read", new Shard(client, shard)::end);
        positions.put(shard, new Position(end, Position.UNKNOWN));
      } else if (mode == Mode.SUBSCRIPTION && offset != null) {
        positions.put(shard, after(offset));
      } else {
        positions.put(shard, new Position(Position.UNKNOWN, millis));
      }
    }
    return positions;
  }

  /** A subscription that was reset to a time has no sequence number. */
  private static Position after(SubscriptionOffset offset) {
    return new Position(
        offset.getSequence() < 0 ? Position.UNKNOWN : offset.getSequence() + 1,
        offset.getTimestamp() <= 0 ? Position.UNKNOWN : offset.getTimestamp(),
        offset.getSequence() < 0 ? 0 : offset.getBatchIndex() + 1,
        false);
  }
}
