package io.cloudconnectors.core.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.contract.Tables;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.apache.seatunnel.api.table.type.RowKind;
import org.junit.jupiter.api.Test;

class UpdatePairsTest {
  @Test
  void noRequestEndsBetweenTheHalvesOfAnUpdateAndALoneHalfIsSent() {
    Encoder encoder =
        new UpdatePairs((row, out) ->
            out.accept(SimulatedTable.entry(row.getField(0), (Integer) row.getField(1), false)));
    SimulatedTable sender =
        new SimulatedTable(BatchLimits.builder().entries(3).bytes(1 << 20).runs(true).build());
    List<List<Integer>> requests = new CopyOnWriteArrayList<>();
    sender.service =
        batch -> {
          requests.add(batch.entries().stream().map(SimulatedTable::versionOf).toList());
          batch.reportAll(Outcome.STORED);
        };

    BulkWrite.run(
        "log",
        sender,
        SimulatedTable.DEFAULTS,
        out -> {
          for (int n = 0; n <= 200; n++) {
            encoder.encode(
                Tables.row(n % 2 == 0 ? RowKind.UPDATE_BEFORE : RowKind.UPDATE_AFTER, n / 2 % 7, n),
                out);
          }
          encoder.flush(out);
        });

    assertThat(requests.stream().flatMap(List::stream).sorted())
        .containsExactlyElementsOf(IntStream.rangeClosed(0, 200).boxed().toList());
    for (List<Integer> request : requests) {
      request.stream()
          .filter(n -> n % 2 == 1)
          .forEach(after -> assertThat(request).containsSequence(after - 1, after));
    }
  }
}
