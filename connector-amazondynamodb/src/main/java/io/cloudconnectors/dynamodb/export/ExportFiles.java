package io.cloudconnectors.dynamodb.export;

import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.dynamodb.client.TableAddress;
import io.cloudconnectors.dynamodb.client.TableClient;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.io.SequenceInputStream;
import java.util.Enumeration;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/**
 * Reads files by their s3:// URLs or their paths, a part at a time, so that no connection stays
 * open behind a slow sink. It connects to AWS only if it must. Thread-safe.
 */
@RequiredArgsConstructor
public final class ExportFiles implements AutoCloseable {
  static final String S3 = "s3://";
  private static final int PART_BYTES = 2 << 20;

  @Getter private final TableAddress address;
  private @Nullable TableClient client;
  private boolean closed;

  synchronized TableClient client() {
    if (closed) {
      throw new IllegalStateException("The source is closed");
    }
    if (client == null) {
      client = address.open();
    }
    return client;
  }

  /**
   * The stream repeats each part's call by itself, since gzip cannot be entered midway. So it
   * throws no IOException.
   */
  InputStream open(String file) {
    return new SequenceInputStream(new Parts(file)) {
      // Java 8's GZIPInputStream looks for a further member only if this is above 0.

      @Override
      public int available() {
        return 1;
      }

      // The JDK's would fetch all parts that are left.

      @Override
      public void close() {}
    };
  }

  @RequiredArgsConstructor
  @SuppressWarnings("JdkObsolete") // SequenceInputStream takes nothing else.
  private final class Parts implements Enumeration<InputStream> {
    private final String file;
    private long offset;
    private boolean ended;

    @Override
    public boolean hasMoreElements() {
      return !ended;
    }

    @Override
    public InputStream nextElement() {
      byte[] part = address.retries().call("read " + file, () -> read(file, offset));
      offset += part.length;
      ended = part.length < PART_BYTES;
      return new ByteArrayInputStream(part);
    }
  }

  private byte[] read(String file, long offset) throws IOException {
    String[] bucketAndKey = file.startsWith(S3) ? file.substring(S3.length()).split("/", 2) : null;
    byte[] part =
        bucketAndKey == null
            ? readLocal(new File(file), offset)
            : client().readObject(bucketAndKey[0], bucketAndKey[1], offset, PART_BYTES);
    if (part == null) {
      throw new ServiceFailure(
          ServiceFailure.Kind.FATAL,
          "this file of the export is missing"
              + (bucketAndKey == null
                  ? " or unreadable; a folder must be on the submitting machine and on every worker"
                  : ""));
    }
    return part;
  }

  private static byte @Nullable [] readLocal(File file, long offset) throws IOException {
    if (!file.isFile() || !file.canRead()) {
      return null;
    }
    try (RandomAccessFile in = new RandomAccessFile(file, "r")) {
      byte[] part = new byte[(int) Math.max(0, Math.min(PART_BYTES, in.length() - offset))];
      in.seek(offset);
      in.readFully(part);
      return part;
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (client != null) {
      client.close();
    }
  }
}
