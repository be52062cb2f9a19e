package io.cloudconnectors.core.source.enumerator;

import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.source.Split;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ListingScheduleTest {
  private final ListingSchedule schedule = new ListingSchedule(Duration.ofMinutes(1));

  /** The seconds at which a listing is made, each of which gives these splits. */
  private List<Integer> listings(int from, int to, Split... found) {
    List<Integer> seconds = new ArrayList<>();
    for (int second = from; second < to; second++) {
      if (schedule.begin(TimeUnit.SECONDS.toNanos(second))) {
        schedule.listed(List.of(found));
        seconds.add(second);
      }
    }
    return seconds;
  }

  @Test
  void listingsGrowRareAndFollowAnEndUntilItsChildIsSeen() {
    assertThat(listings(0, 200)).containsExactly(0, 1, 3, 7, 15, 31, 63, 123, 183);

    schedule.ended("parent");
    assertThat(listings(200, 202)).containsExactly(200, 201);
    assertThat(listings(202, 300, Split.of("child", new byte[0]).withParents(List.of("parent"))))
        .containsExactly(203, 263);
  }
}
