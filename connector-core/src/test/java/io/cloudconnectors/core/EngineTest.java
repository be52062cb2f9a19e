package io.cloudconnectors.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EngineTest {
  @ParameterizedTest
  @CsvSource({
    "SeaTunnelTask.close BlockingWorker.run, true",
    "MultiTableSinkWriter.abortPrepare SeaTunnelTask.stateProcess BlockingWorker.run, true",
    "SeaTunnelTask.close SeaTunnelTask.stateProcess BlockingWorker.run, false",
    "MultiTableSinkWriter.prepareCommit SeaTunnelTask.stateProcess BlockingWorker.run, false",
    "ThreadPoolExecutor.getTask, false"
  })
  void aTaskThatEndsInGoodOrderIsNotGivenUp(String frames, boolean givenUp) {
    StackTraceElement[] stack =
        Stream.of(frames.split(" "))
            .map(frame -> frame.split("\\."))
            .map(frame -> new StackTraceElement("zeta." + frame[0], frame[1], null, 0))
            .toArray(StackTraceElement[]::new);

    assertThat(Engine.hasGivenUp(stack)).isEqualTo(givenUp);
  }
}
