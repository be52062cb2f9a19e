package io.cloudconnectors.datahub.codec;

import io.airlift.compress.MalformedInputException;
import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.zip.DataFormatException;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.Inflater;

/** The encodings of a body. Its size before compression travels in a header. */
public enum Compression {
  /** One raw block. */
  LZ4 {
    @Override
    public ByteBuffer compress(byte[] raw) {
      Lz4Compressor compressor = new Lz4Compressor();
      byte[] block = new byte[compressor.maxCompressedLength(raw.length)];
      return ByteBuffer.wrap(
          block, 0, compressor.compress(raw, 0, raw.length, block, 0, block.length));
    }

    @Override
    public int expand(byte[] body, byte[] raw) throws IOException {
      try {
        return new Lz4Decompressor().decompress(body, 0, body.length, raw, 0, raw.length);
      } catch (MalformedInputException e) {
        throw new IOException("the reply is not valid LZ4", e);
      }
    }
  },
  DEFLATE {
    @Override
    public ByteBuffer compress(byte[] raw) throws IOException {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (OutputStream out = new DeflaterOutputStream(bytes)) {
        out.write(raw);
      }
      return ByteBuffer.wrap(bytes.toByteArray());
    }

    @Override
    public int expand(byte[] body, byte[] raw) throws IOException {
      Inflater inflater = new Inflater();
      try {
        inflater.setInput(body);
        return inflater.inflate(raw);
      } catch (DataFormatException e) {
        throw new IOException("the reply is not valid Deflate", e);
      } finally {
        inflater.end();
      }
    }
  },
  NONE {
    @Override
    public ByteBuffer compress(byte[] raw) {
      return ByteBuffer.wrap(raw);
    }

    @Override
    public int expand(byte[] body, byte[] raw) throws IOException {
      throw new IOException("the reply is compressed in a way that we did not ask for");
    }
  };

  public abstract ByteBuffer compress(byte[] raw) throws IOException;

  /** Returns how many bytes of {@code raw} it has filled. */
  public abstract int expand(byte[] body, byte[] raw) throws IOException;

  /**
   * The encoding that an HTTP header names, where Deflate may also go by the name of its library.
   */
  public static Compression named(String token) {
    if (token.equalsIgnoreCase("zlib") || token.equalsIgnoreCase(DEFLATE.token())) {
      return DEFLATE;
    }
    return token.equalsIgnoreCase(LZ4.token()) ? LZ4 : NONE;
  }

  /** The name in HTTP headers. */
  public String token() {
    return this == NONE ? "identity" : name().toLowerCase(Locale.ROOT);
  }
}
