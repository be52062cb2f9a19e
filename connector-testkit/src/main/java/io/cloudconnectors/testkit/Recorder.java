package io.cloudconnectors.testkit;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Paths;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.sink.SeaTunnelSink;
import org.apache.seatunnel.api.sink.SinkWriter;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/** A sink whose every writer adds files of its own to a {@link Recording}. */
@RequiredArgsConstructor
final class Recorder implements SeaTunnelSink<SeaTunnelRow, Void, Void, Void> {
  private static final long serialVersionUID = 1L;

  private final String path;
  private final boolean keepRows;
  private final boolean refusing;
  private final int pauseMillis;
  private final String tableId;

  @Override
  public String getPluginName() {
    return RecorderFactory.NAME;
  }

  @Override
  public SinkWriter<SeaTunnelRow, Void, Void> createWriter(SinkWriter.Context context)
      throws IOException {
    Recording recording = new Recording(Paths.get(path));
    Writer lines = recording.newRowFile();
    Receipt receipt = new Receipt();
    return new SinkWriter<SeaTunnelRow, Void, Void>() {
      private Thread task = Thread.currentThread();

      @Override
      public void write(SeaTunnelRow row) throws IOException {
        task = Thread.currentThread();
        if (refusing) {
          throw new IOException("This recorder refuses every row");
        }
        // Zeta makes one sink for each table, and sends every table's rows to each of them.
        if (!row.getTableId().isEmpty() && !row.getTableId().equals(tableId)) {
          return;
        }
        if (pauseMillis > 0) {
          LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(pauseMillis));
        }
        receipt.add(row.getFields());
        if (keepRows) {
          lines.write(RecordedRow.of(row).line() + "\n");
        }
      }

      @Override
      public Optional<Void> prepareCommit() throws IOException {
        lines.flush();
        return Optional.empty();
      }

      @Override
      public void abortPrepare() {}

      @Override
      public void close() throws IOException {
        lines.close();
        recording.save(receipt);
        recording.saveClosingStack(task.getStackTrace());
      }
    };
  }
}
