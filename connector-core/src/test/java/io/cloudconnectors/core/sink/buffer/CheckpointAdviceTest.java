package io.cloudconnectors.core.sink.buffer;

import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.concurrent.Ticker;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class CheckpointAdviceTest {
  private static final long SECOND = 1_000_000_000;

  private static List<String> adviceOverAMinute(
      int rowsPerSecond, boolean blocked, boolean behindOurs) {
    CheckpointAdvice advice = new CheckpointAdvice(behindOurs);
    return LongStream.rangeClosed(1, 60)
        .boxed()
        .flatMap(second ->
            advice
                .next(
                    second * SECOND,
                    blocked ? second * SECOND : Ticker.AT_ONCE,
                    second * rowsPerSecond)
                .stream())
        .toList();
  }

  @Test
  void aSinkThatHoldsUpstreamBackTooLongSaysOnceWhichTimeoutItNeeds() {
    assertThat(adviceOverAMinute(25, true, false))
        .singleElement()
        .asString()
        .contains("25 rows a second", "checkpoint.timeout = 246000");
  }

  @Test
  void aFastSinkOrASlowSourceNeedsNoAdvice() {
    assertThat(adviceOverAMinute(200, true, false)).isEmpty();
    assertThat(adviceOverAMinute(25, false, false)).isEmpty();
  }

  @Test
  void behindOurSourceOnlyAFarSlowerSinkNeedsIt() {
    assertThat(adviceOverAMinute(25, true, true)).isEmpty();
    assertThat(adviceOverAMinute(5, true, true))
        .singleElement()
        .asString()
        .contains("checkpoint.timeout = 80000");
  }
}
