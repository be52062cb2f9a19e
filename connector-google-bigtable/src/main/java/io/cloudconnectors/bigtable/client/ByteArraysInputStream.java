package io.cloudconnectors.bigtable.client;

import io.grpc.KnownLength;
import java.io.InputStream;

/** A message in pieces, which gRPC reads into its own buffers without their ever being joined. */
public final class ByteArraysInputStream extends InputStream implements KnownLength {
  private final byte[][] pieces;
  private int count;
  private int left;

  // The next byte to be read.
  private int piece;
  private int at;

  /** Has room for so many pieces. */
  public ByteArraysInputStream(int most) {
    pieces = new byte[most][];
  }

  public void add(byte[] next) {
    pieces[count++] = next;
    left += next.length;
  }

  @Override
  public int available() {
    return left;
  }

  @Override
  public int read() {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] into, int from, int length) {
    int wanted = Math.min(length, left);
    for (int done = 0; done < wanted; ) {
      int part = Math.min(wanted - done, pieces[piece].length - at);
      System.arraycopy(pieces[piece], at, into, from + done, part);
      done += part;
      at += part;
      if (at == pieces[piece].length) {
        piece++;
        at = 0;
      }
    }
    left -= wanted;
    return wanted == 0 && length > 0 ? -1 : wanted;
  }
}
