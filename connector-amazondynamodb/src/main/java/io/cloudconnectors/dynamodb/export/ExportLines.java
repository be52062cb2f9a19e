package io.cloudconnectors.dynamodb.export;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.value.Json;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.io.UncheckedIOException;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Base64;
import java.util.zip.GZIPInputStream;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/**
 * The lines of one data file, each a JSON object. At their end it checks the file against its
 * manifest.
 */
final class ExportLines implements AutoCloseable {
  private static final int BLOCK_BYTES = 128 << 10;

  /** A line has at most two items, each of up to six times 400 KB as text. */
  private static final int LONGEST_LINE = 16 << 20;

  private final Manifest.DataFile file;
  private final DigestInputStream compressed;
  private final InputStream text;

  /** The parser reads the whole lines at the start of these bytes. */
  @Getter private byte[] bytes = new byte[BLOCK_BYTES];

  private int filled;
  private int parsed;
  private boolean ended;
  private @Nullable JsonParser json;

  /** The number of the current line, from 1. */
  @Getter private long number;

  /** The IOExceptions of this class mean that the file is {@link #damaged}. */
  ExportLines(ExportFiles store, Manifest.DataFile file) throws IOException {
    this.file = file;
    try {
      compressed =
          new DigestInputStream(store.open(file.place()), MessageDigest.getInstance("MD5"));
    } catch (NoSuchAlgorithmException e) {
      throw new LinkageError("Every JVM has MD5", e);
    }
    // A partition without items may give a file without bytes.
    PushbackInputStream start = new PushbackInputStream(compressed);
    int first = start.read();
    if (first >= 0) {
      start.unread(first);
    }
    text = first < 0 ? start : new GZIPInputStream(start, BLOCK_BYTES / 2);
  }

  /**
   * Returns a parser at the next line's first token, which the caller reads to its last; null after
   * the last line.
   */
  @Nullable JsonParser next() throws IOException {
    while (json == null || json.nextToken() == null) {
      if (ended) {
        check();
        return null;
      }
      json = nextBlock();
    }
    if (!json.isExpectedStartObjectToken() || ++number > file.items()) {
      throw new IOException(
          "it has more than the " + file.items() + " items that the manifest gives");
    }
    return json;
  }

  private JsonParser nextBlock() throws IOException {
    if (json != null) {
      json.close();
    }
    System.arraycopy(bytes, parsed, bytes, 0, filled - parsed);
    filled -= parsed;
    if (filled == bytes.length) {
      if (filled >= LONGEST_LINE) {
        throw new IOException("it has a line of over 16 MiB");
      }
      bytes = Arrays.copyOf(bytes, 2 * filled);
    }
    while (!ended && filled < bytes.length) {
      int read = text.read(bytes, filled, bytes.length - filled);
      ended = read < 0;
      filled += Math.max(0, read);
    }
    parsed = filled;
    while (!ended && parsed > 0 && bytes[parsed - 1] != '\n') {
      parsed--;
    }
    return Json.FACTORY.createParser(bytes, 0, parsed);
  }

  private void check() throws IOException {
    if (number != file.items()) {
      throw new IOException("it has " + number + " items, and the manifest gives " + file.items());
    }
    if (compressed.read() >= 0
        || !Base64.getEncoder()
            .encodeToString(compressed.getMessageDigest().digest())
            .equals(file.md5())) {
      throw new IOException("its MD5 checksum is not the manifest's");
    }
  }

  /** The parser's own message would quote the items. */
  static ConnectorException damaged(Manifest.DataFile file, Exception cause) {
    String reason =
        cause instanceof JsonProcessingException || cause instanceof RuntimeException
            ? "a line is not DynamoDB JSON"
            : cause instanceof EOFException ? "it is cut short" : cause.getMessage();
    return ConnectorException.failedCall(
        "Cannot read " + file.place() + ": " + reason + "; copy the export again", null);
  }

  @Override
  public void close() {
    try {
      text.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
