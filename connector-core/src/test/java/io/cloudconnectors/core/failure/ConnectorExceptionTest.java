package io.cloudconnectors.core.failure;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ConnectorExceptionTest {
  @Test
  void aLongReasonKeepsItsSubjectAndItsRemedyInAShortFirstLine() {
    String reason =
        "Cannot read table t: " + "words of the service ".repeat(80) + "; set the option url";
    assertThat(ConnectorException.failedCall(reason, null).getMessage().lines())
        .satisfiesExactly(
            first ->
                assertThat(first)
                    .hasSizeLessThan(400)
                    .contains("Cannot read table t")
                    .endsWith("; set the option url"),
            second -> assertThat(second).endsWith(reason));
  }
}
