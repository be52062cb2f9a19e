package io.cloudconnectors.core.source.reader;

import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.source.RowBatch;
import io.cloudconnectors.core.source.Split;
import org.junit.jupiter.api.Test;

class ShareDoneTest {
  private final ShareDone share = new ShareDone();
  private final Split first = Split.of("first", new byte[0]);
  private final Split second = Split.of("second", new byte[0]);

  private void advance(Split split, long covered, RowBatch.Next next) {
    share.advance(split, new RowBatch().covered(covered).end(new byte[0], next));
  }

  @Test
  void theShareAndTheTimeLeftFollowTheSizes() {
    share.add(first, 100);
    share.add(second, 300);
    advance(first, 100, RowBatch.Next.END);
    assertThat(share.describe(60)).isEqualTo("about 25% done, 3 min left; ");
    advance(second, 900, RowBatch.Next.MORE);
    assertThat(share.describe(99)).isEqualTo("about 99% done, 1.0 s left; ");
  }

  @Test
  void nothingIsSaidWithoutASize() {
    share.add(first, 0);
    advance(first, 10, RowBatch.Next.MORE);
    assertThat(share.describe(60)).isEmpty();
  }
}
