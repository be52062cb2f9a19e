package io.cloudconnectors.bigtable.codec;

import com.google.common.primitives.Longs;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.cloudconnectors.core.proto.ProtoWriter;
import io.cloudconnectors.core.value.Utf8;
import lombok.Value;

/** A cell whose qualifier and value stand in a request or a reply. */
@Value
public class Cell {
  String family;
  ByteString qualifier;
  long micros;
  ByteString value;

  /** The bytes as they stand, not copied. They must never change. */
  public static ByteString view(byte[] bytes, int from, int length) {
    return UnsafeByteOperations.unsafeWrap(bytes, from, length);
  }

  /** These bytes are equal exactly for the same version of the same column of this row. */
  public byte[] identityIn(RowKey key) {
    ProtoWriter out = new ProtoWriter(64);
    out.bytes(1, key.bytes());
    out.bytes(2, Utf8.encode(family));
    out.bytes(3, qualifier.toByteArray());
    out.raw(Longs.toByteArray(micros));
    return out.finish();
  }
}
