package io.cloudconnectors.core.verify.runtime;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import lombok.Getter;
import lombok.extern.slf4j.Slf4j;

/**
 * A temporary file that only its owner can read, and of which nothing is left when it is closed or
 * its JVM is killed.
 */
@Slf4j
final class ScratchFile implements AutoCloseable {
  private final File path;
  @Getter private final RandomAccessFile content;

  /** It is false on Windows, which removes no file that is open. */
  private final boolean removed;

  ScratchFile() throws IOException {
    path = Files.createTempFile("cloud-connectors-verify", null).toFile();
    content = new RandomAccessFile(path, "rw");
    removed = path.delete();
  }

  /** A mapping lasts until it is collected, so the file is emptied to free its space now. */
  @Override
  public void close() {
    try (RandomAccessFile closing = content) {
      if (closing.getFD().valid()) {
        closing.setLength(0);
      }
    } catch (IOException e) {
      log.debug("Cannot empty {}", path, e);
    }
    if (!removed && !path.delete()) {
      path.deleteOnExit();
    }
  }
}
