package io.cloudconnectors.datahub.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cloudconnectors.core.proto.ProtoWriter;
import io.cloudconnectors.core.sink.Entry;
import io.cloudconnectors.datahub.codec.Frame;
import io.cloudconnectors.datahub.codec.RowKinds;
import java.util.List;
import lombok.Getter;
import org.apache.seatunnel.api.table.type.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * A record on its way. Its bytes are its values; what surrounds them is written with the request.
 */
final class PendingRecord extends Entry {
  private static final int HASH_KEY_DIGITS = 32;

  /** Where its key maps to: see {@link Routes#hash}. */
  @Getter private final long hash;

  private final byte[] attributes;
  private final int width;

  PendingRecord(@Nullable String key, long hash, RowKind kind, byte[] values, int width) {
    super(key, values, 1, false);
    this.hash = hash;
    this.attributes = RowKinds.attributes(kind);
    this.width = width;
  }

  /**
   * The body of a put. Fields that the topic has gained since a record was encoded are null.
   *
   * @param routed whether the service is to find the shards. It gets a key's hash and not its text,
   *     which may be empty or of any length.
   */
  static byte[] frame(List<Entry> records, int topicWidth, boolean routed) {
    int length = 0;
    for (Entry record : records) {
      length += ProtoWriter.sizeOf(((PendingRecord) record).length(topicWidth, routed));
    }
    ProtoWriter frame = Frame.begin(length);
    for (Entry record : records) {
      ((PendingRecord) record).writeTo(frame, topicWidth, routed);
    }
    return Frame.end(frame);
  }

  private int valuesLength(int topicWidth) {
    return bytes().length + Math.max(0, topicWidth - width) * ProtoWriter.sizeOf(0);
  }

  private int length(int topicWidth, boolean routed) {
    return (routed && key() != null ? ProtoWriter.sizeOf(HASH_KEY_DIGITS) : 0)
        + attributes.length
        + ProtoWriter.sizeOf(valuesLength(topicWidth));
  }

  private void writeTo(ProtoWriter frame, int topicWidth, boolean routed) {
    frame.begin(1, length(topicWidth, routed));
    if (routed && key() != null) {
      frame.bytes(2, Routes.hashKeyOf(hash).getBytes(UTF_8));
    }
    frame.raw(attributes);
    frame.begin(9, valuesLength(topicWidth));
    frame.raw(bytes());
    for (int i = width; i < topicWidth; i++) {
      frame.begin(1, 0);
    }
  }
}
