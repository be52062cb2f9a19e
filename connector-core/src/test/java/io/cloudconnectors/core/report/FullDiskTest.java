package io.cloudconnectors.core.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.contract.Letters;
import io.cloudconnectors.core.failure.ConnectorException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A limit on the size of a file stands in for a full disk, in a process of its own. */
class FullDiskTest {
  static void main(String[] arguments) {
    try (DeadLetters letters =
        new DeadLetters(new BadRowPolicy(arguments[0], 1000), "test", Meters.unwatched())) {
      while (true) {
        letters.add(
            ConnectorException.badRow("bad"),
            json -> json.writeStringField("row", "x".repeat(700)),
            new Tally());
      }
    }
  }

  @Test
  void aFullDirectoryFailsTheJobAndLeavesOnlyWholeLines(@TempDir Path directory) throws Exception {
    Process process =
        new ProcessBuilder(
                "bash",
                "-c",
                "ulimit -f 4; exec \"$@\"",
                "bash",
                ProcessHandle.current().info().command().orElseThrow(),
                "-XX:-UsePerfData",
                "-cp",
                System.getProperty("java.class.path"),
                getClass().getName(),
                directory.toString())
            .redirectErrorStream(true)
            .start();

    assertThat(new String(process.getInputStream().readAllBytes(), UTF_8))
        .contains("Cannot record a bad row");
    assertThat(Letters.in(directory)).hasSize(5).allMatch(line -> line.endsWith("x\"}"));
  }
}
