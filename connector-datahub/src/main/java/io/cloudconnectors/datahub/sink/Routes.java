package io.cloudconnectors.datahub.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.aliyun.datahub.client.model.ShardEntry;
import com.aliyun.datahub.client.model.ShardState;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.datahub.client.TopicDefinition;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.AccessLevel;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/**
 * Which shard takes a record, by one listing of the shards. Keys go where Alibaba's own clients
 * send them: by MD5 into the shards' ranges, or on an extending topic by FNV-1a modulo their count.
 */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
final class Routes {
  private static final int FNV_OFFSET = 0x811C9DC5;
  private static final int FNV_PRIME = 0x01000193;

  /** Those that rows without a key spread over. */
  private final List<String> active;

  /** Those that keys are spread over. */
  @Getter private final List<String> keyed;

  /** The upper 64 bits of where each keyed shard's range begins; null on an extending topic. */
  private final long @Nullable [] begins;

  /** The hash of a key, for use by one thread. Of an MD5, the upper 64 bits decide. */
  static ToLongFunction<String> hash(TopicDefinition definition) {
    if (definition.extending()) {
      return Routes::fnv;
    }
    try {
      MessageDigest md5 = MessageDigest.getInstance("MD5");
      return key -> ByteBuffer.wrap(md5.digest(key.getBytes(UTF_8))).getLong() ^ Long.MIN_VALUE;
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM has MD5", e);
    }
  }

  private static long fnv(String key) {
    int hash = FNV_OFFSET;
    for (byte next : key.getBytes(UTF_8)) {
      hash = (hash ^ (next & 0xFF)) * FNV_PRIME;
    }
    return Integer.toUnsignedLong(hash);
  }

  /**
   * A shard that is still opening keeps its keys, which wait for it.
   *
   * @throws IOException in the midst of a split or merge, when some keys have no shard
   */
  static Routes of(List<ShardEntry> listing, boolean extending) throws IOException {
    List<ShardEntry> open =
        listing.stream()
            .filter(shard ->
                shard.getState() == ShardState.ACTIVE || shard.getState() == ShardState.OPENING)
            .sorted(
                extending
                    ? Comparator.comparingLong(shard -> Long.parseLong(shard.getShardId()))
                    : Comparator.comparing(shard -> hashKey(shard.getBeginHashKey())))
            .collect(Collectors.toList());
    if (open.isEmpty() || (!extending && !coverAllKeys(open))) {
      throw new ServiceFailure(
          ServiceFailure.Kind.TRANSIENT, "the topic's open shards do not cover all keys");
    }
    List<String> active = ids(open.stream().filter(shard -> shard.getState() == ShardState.ACTIVE));
    return new Routes(
        active.isEmpty() ? ids(open.stream()) : active,
        ids(open.stream()),
        extending ? null : open.stream().mapToLong(Routes::begin).toArray());
  }

  private static boolean coverAllKeys(List<ShardEntry> sorted) {
    BigInteger covered = BigInteger.ZERO;
    for (ShardEntry shard : sorted) {
      if (!hashKey(shard.getBeginHashKey()).equals(covered)) {
        return false;
      }
      covered = hashKey(shard.getEndHashKey());
    }
    return covered.bitCount() == 128;
  }

  private static BigInteger hashKey(String hex) {
    return new BigInteger(hex, 16);
  }

  /** It is shifted, like a key's hash, so that signed order is the order of the ranges. */
  private static long begin(ShardEntry shard) {
    return hashKey(shard.getBeginHashKey()).shiftRight(64).longValue() ^ Long.MIN_VALUE;
  }

  /** A {@link #hash} as the service's 32 hex digits. */
  static String hashKeyOf(long hash) {
    return String.format(Locale.ROOT, "%016X%016X", hash ^ Long.MIN_VALUE, 0);
  }

  private static List<String> ids(Stream<ShardEntry> shards) {
    return shards.map(ShardEntry::getShardId).collect(Collectors.toList());
  }

  /**
   * These routes as the successor of others. On an extending topic keys stay where they were: a new
   * shard has no parent, so a consumer could not tell in which order to read a key that had moved.
   */
  Routes after(Routes before) {
    return begins == null ? keyedBy(before.keyed) : this;
  }

  /** The routes of an extending topic whose keys stay on these shards. */
  Routes keyedBy(List<String> shards) {
    return new Routes(active, shards, null);
  }

  String shardOf(long hash) {
    if (begins == null) {
      return keyed.get((int) (hash % keyed.size()));
    }
    int found = Arrays.binarySearch(begins, hash);
    return keyed.get(found >= 0 ? found : -found - 2);
  }

  /** The active shards in turn. */
  String shardAt(int turn) {
    return active.get(Math.floorMod(turn, active.size()));
  }
}
