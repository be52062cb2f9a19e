package io.cloudconnectors.core.source.enumerator;

import io.cloudconnectors.core.concurrent.Ticker;
import io.cloudconnectors.core.source.Split;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * When one table's splits are listed. New splits mostly come when one has ended, so the pauses are
 * short at the start and after an end, and double up to the table's longest. They are the longest
 * at once when the ended splits' children have been seen.
 */
final class ListingSchedule {
  private static final long SHORTEST = TimeUnit.SECONDS.toNanos(1);

  private final long longest;

  /** The names of the splits that have ended, and of which no child has been listed since. */
  private final Set<String> childless = new HashSet<>();

  private long pause = SHORTEST;
  private long begunAt = Ticker.AT_ONCE;

  /** Whether a split has ended since the last listing began. */
  private boolean outdated;

  ListingSchedule(Duration longest) {
    this.longest = Math.max(SHORTEST, longest.toNanos());
  }

  void ended(String split) {
    childless.add(split);
    outdated = true;
  }

  /** Returns whether a listing is due, and if so counts it as begun. */
  boolean begin(long now) {
    if (begunAt != Ticker.AT_ONCE && now - begunAt < (outdated ? SHORTEST : pause)) {
      return false;
    }
    pause = outdated || begunAt == Ticker.AT_ONCE ? SHORTEST : Math.min(longest, 2 * pause);
    begunAt = now;
    outdated = false;
    return true;
  }

  void listed(List<Split> listing) {
    if (outdated || childless.isEmpty()) {
      return;
    }
    listing.forEach(split -> split.parents().forEach(childless::remove));
    if (childless.isEmpty() || pause == longest) {
      childless.clear();
      pause = longest;
    }
  }
}
