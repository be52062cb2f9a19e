package io.cloudconnectors.core.failure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class RetryDeadlineTest {
  private static final long SECOND = 1_000_000_000;

  private final TableActivity table = new TableActivity();
  private final RetryDeadline deadline =
      RetryDeadline.of("read", RetryPolicy.within(10_000, "timeout"), table, 0);

  private void failAt(long seconds) {
    deadline.failed(
        new ServiceFailure(ServiceFailure.Kind.IN_DOUBT, "cut"), true, seconds * SECOND);
  }

  @Test
  void waitingBehindServedWorkAfterAnErrorUsesUpNoTime() {
    failAt(1);
    table.served(50 * SECOND);
    deadline.retrying(60 * SECOND);
    assertThat(deadline.expiresAt()).isBetween(68 * SECOND, 69 * SECOND);
    assertThatThrownBy(() -> failAt(70)).hasMessageContaining("within 10000 ms");
  }

  @Test
  void waitingInAnOutageDoes() {
    failAt(1);
    deadline.retrying(60 * SECOND);
    assertThat(deadline.expiresAt()).isEqualTo(10 * SECOND);
  }
}
