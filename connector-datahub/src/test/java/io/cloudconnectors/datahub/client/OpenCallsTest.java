package io.cloudconnectors.datahub.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import okhttp3.Call;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import org.junit.jupiter.api.Test;

class OpenCallsTest {
  private static Call newCall() {
    return new OkHttpClient().newCall(new Request.Builder().url("http://127.0.0.1:1").build());
  }

  @Test
  void onlyACallThatMakesNoProgressIsCancelledAndAllAreAtTheClose() {
    Call stalled = newCall();
    Call moving = newCall();
    Call ended = newCall();
    try (OpenCalls calls = new OpenCalls(Duration.ofSeconds(1))) {
      List.of(ended, moving, stalled).forEach(calls::progressed);
      calls.ended(ended);
      await()
          .until(() -> {
            calls.progressed(moving);
            return stalled.isCanceled();
          });
      assertThat(moving.isCanceled()).isFalse();
    }
    assertThat(moving.isCanceled()).isTrue();
    assertThat(ended.isCanceled()).isFalse();
  }
}
