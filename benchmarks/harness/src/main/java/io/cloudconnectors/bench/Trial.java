package io.cloudconnectors.bench;

import io.cloudconnectors.testkit.Recording;
import io.cloudconnectors.testkit.Rows;
import io.cloudconnectors.testkit.Shape;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * One run of one contender: its rows, the server's port on loopback, and a folder of its own.
 *
 * @param capacity the most rows that a reading job's downstream takes in a second
 */
public record Trial(Rows rows, int port, Path folder, double capacity) {
  /** The trial that a peer's {@code main} was started for. */
  public static Trial of(String[] args) {
    Rows rows = new Rows(Shape.valueOf(args[0]), Long.parseLong(args[1]), Long.parseLong(args[2]));
    return new Trial(rows, Integer.parseInt(args[3]), Path.of(args[4]), Double.POSITIVE_INFINITY);
  }

  List<String> arguments() {
    return List.of(
        rows.shape().name(), "" + rows.count(), "" + rows.keys(), "" + port, folder.toString());
  }

  public String url() {
    return "http://127.0.0.1:" + port;
  }

  /** Where a reader leaves the receipts for what it read. */
  public Recording recording() throws IOException {
    return new Recording(folder.resolve("recording"));
  }
}
