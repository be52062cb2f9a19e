package io.cloudconnectors.dynamodb.standin;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import lombok.Getter;

/** A dynalite process, which the build installs. It holds the data and checks most requests. */
final class Dynalite implements AutoCloseable {
  private final Process process;
  @Getter private final URI url;

  Dynalite() {
    Path script =
        Path.of(
            System.getProperty("project.root"),
            "connector-amazondynamodb/src/test/dynalite/serve.js");
    try {
      process =
          new ProcessBuilder("node", script.toString())
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      String port = process.inputReader().readLine();
      if (port == null) {
        throw new IOException("dynalite did not start; try: node " + script);
      }
      url = URI.create("http://127.0.0.1:" + port);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    process.destroy();
  }
}
