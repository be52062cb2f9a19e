package io.cloudconnectors.datahub.codec;

import com.google.common.hash.Hashing;
import io.cloudconnectors.core.proto.ProtoReader;
import io.cloudconnectors.core.proto.ProtoWriter;
import java.io.IOException;
import java.nio.ByteBuffer;

/** What surrounds a protobuf message in a body: "DHUB", its CRC32C and its length. */
public final class Frame {
  private static final int HEADER_BYTES = 12;

  private static final int MAGIC = 0x44485542;
  private static final int UNCHECKED = 0;

  private Frame() {}

  /** A writer for a message of exactly this length. */
  public static ProtoWriter begin(int length) {
    ProtoWriter frame = new ProtoWriter(HEADER_BYTES + length);
    frame.raw(new byte[HEADER_BYTES]);
    return frame;
  }

  public static byte[] end(ProtoWriter message) {
    byte[] frame = message.finish();
    int length = frame.length - HEADER_BYTES;
    ByteBuffer.wrap(frame).putInt(MAGIC).putInt(crc(frame)).putInt(length);
    return frame;
  }

  static ProtoReader open(byte[] frame) throws IOException {
    ByteBuffer header = ByteBuffer.wrap(frame);
    if (frame.length < HEADER_BYTES
        || header.getInt(0) != MAGIC
        || header.getInt(8) != frame.length - HEADER_BYTES
        || (header.getInt(4) != UNCHECKED && header.getInt(4) != crc(frame))) {
      throw new IOException("the reply was damaged on its way");
    }
    return new ProtoReader(frame, HEADER_BYTES);
  }

  private static int crc(byte[] frame) {
    return Hashing.crc32c().hashBytes(frame, HEADER_BYTES, frame.length - HEADER_BYTES).asInt();
  }
}
