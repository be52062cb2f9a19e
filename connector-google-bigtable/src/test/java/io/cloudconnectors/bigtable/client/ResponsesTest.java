package io.cloudconnectors.bigtable.client;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.bigtable.v2.ReadRowsRequest;
import io.cloudconnectors.bigtable.BigtableOptions;
import io.cloudconnectors.bigtable.BigtableTest;
import io.cloudconnectors.bigtable.standin.Quirks;
import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.core.option.JobOptions;
import java.io.IOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import org.apache.seatunnel.api.configuration.ReadonlyConfig;
import org.junit.jupiter.api.Test;

class ResponsesTest extends BigtableTest {
  private static long directMegabytes() {
    return ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
            .mapToLong(BufferPoolMXBean::getMemoryUsed)
            .sum()
        >> 20;
  }

  @Test
  void scansThatAreGivenUpLeaveNoMemoryBehind() throws IOException {
    service.createTable(table, "cf");
    for (int key = 0; key < 4; key++) {
      put("k" + key, "cf:a", 1000, "x".repeat(1 << 20));
    }
    service.set(Quirks.NONE.withChunksPerResponse(3));
    JobOptions options =
        JobOptions.of("test", BigtableOptions.ALL, ReadonlyConfig.fromMap(options("")));
    try (TableClient client =
        TableAddress.from(options, table, RetryPolicy.within(9_000, "timeout")).open()) {
      giveUpScans(client, 12);
      long before = directMegabytes();

      giveUpScans(client, 40);

      assertThat(directMegabytes() - before).isLessThan(20);
    }
  }

  /** While a second scan runs to its end, the first receives responses that no one takes. */
  private static void giveUpScans(TableClient client, int scans) throws IOException {
    for (int scan = 0; scan < scans; scan++) {
      Responses abandoned = client.readRows(ReadRowsRequest.newBuilder(), new RoutingCookies());
      assertThat(client.next(abandoned)).isNotEmpty();
      Responses whole = client.readRows(ReadRowsRequest.newBuilder(), new RoutingCookies());
      long bytes = 0;
      for (byte[] next = client.next(whole); next != null; next = client.next(whole)) {
        bytes += next.length;
      }
      assertThat(bytes).isGreaterThan(4 << 20);
      abandoned.cancel();
    }
  }
}
