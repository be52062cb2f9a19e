package io.cloudconnectors.dynamodb.stream;

import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.source.Split;
import io.cloudconnectors.dynamodb.client.StreamClient.Shard;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ShardTreeTest {
  private static final StreamStart START =
      new StreamStart("arn", Instant.parse("2024-01-02T00:00:00Z"), false);

  private static String id(int hoursAfterStart, int serial) {
    long millis = START.since().plus(Duration.ofHours(hoursAfterStart)).toEpochMilli();
    return "shardId-%020d-%08x".formatted(millis, serial);
  }

  /**
   * Lists a random tree in random order, with random shards left out, as often as it takes. Only
   * shards that closed before the start may be passed over, or come after their children.
   */
  @Property(tries = 200, seed = "1")
  void howeverListingsErrEveryOwedShardIsTakenInAndNeverBeforeItsParent(@ForAll long seed) {
    Random random = new Random(seed);
    List<Shard> all = new ArrayList<>();
    Set<String> owed = new HashSet<>();
    grow(all, owed, null, -10, random);
    Set<String> known = new HashSet<>();
    for (int round = 0; round <= 10; round++) {
      double missing = round == 10 ? 0 : 0.4;
      List<Shard> listing = new ArrayList<>(all);
      listing.removeIf(shard -> random.nextDouble() < missing);
      Collections.shuffle(listing, random);
      List<Split> splits = new ShardTree(START, Set.copyOf(known), listing).splits(false);
      splits.forEach(split -> known.add(split.name()));
      assertThat(splits.stream().flatMap(split -> split.parents().stream()).filter(owed::contains))
          .allMatch(known::contains);
    }
    assertThat(known).containsAll(owed);
    assertThat(new ShardTree(START, Set.of(), all).splits(false))
        .extracting(Split::name)
        .containsExactlyInAnyOrderElementsOf(owed);
  }

  private static void grow(
      List<Shard> all, Set<String> owed, String parent, int hour, Random random) {
    int closing = hour + 2 + random.nextInt(4);
    Shard shard = new Shard(id(hour, all.size()), parent, closing < 8);
    all.add(shard);
    if (closing >= 0) {
      owed.add(shard.id());
    }
    for (int children = shard.closed() ? 1 + random.nextInt(2) : 0; children > 0; children--) {
      grow(all, owed, shard.id(), closing, random);
    }
  }

  @Test
  void shardsWhoseIdsTellNoTimeAreAllRead() {
    List<Shard> listing = List.of(new Shard("a", null, true), new Shard("b", "a", false));
    assertThat(new ShardTree(START, Set.of(), listing).splits(false))
        .extracting(Split::name)
        .containsExactly("a", "b");
  }
}
