package io.cloudconnectors.core.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.seatunnel.api.sink.DefaultSinkWriterContext;
import org.apache.seatunnel.api.sink.SinkWriter;
import org.apache.seatunnel.api.sink.SupportMultiTableSinkWriter;
import org.apache.seatunnel.api.sink.multitablesink.MultiTableSinkWriter;
import org.apache.seatunnel.api.sink.multitablesink.SinkIdentifier;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.junit.jupiter.api.Test;

/** The stacks of Zeta's own tasks are tested on the engines, in the module that has them. */
class ZetaTasksTest {
  private final List<Boolean> givenUp = new ArrayList<>();

  private final class Witness
      implements SinkWriter<SeaTunnelRow, Void, Void>, SupportMultiTableSinkWriter<Void> {
    @Override
    public void write(SeaTunnelRow row) {}

    @Override
    public Optional<Void> prepareCommit() {
      return Optional.empty();
    }

    @Override
    public void abortPrepare() {
      close();
    }

    @Override
    public void close() {
      givenUp.add(ZetaTasks.hasGivenUp(Thread.currentThread().getStackTrace()));
    }
  }

  @Test
  void seaTunnelsMultiTableWriterHasGivenUpWhenItAbortsAndNotWhenItCloses() throws IOException {
    SinkIdentifier id = SinkIdentifier.of("table", 0);
    MultiTableSinkWriter writer =
        new MultiTableSinkWriter(
            Map.of(id, new Witness()), 1, Map.of(id, new DefaultSinkWriterContext(0, 1)));

    writer.abortPrepare();
    writer.close();

    assertThat(givenUp).containsExactly(true, false);
  }
}
