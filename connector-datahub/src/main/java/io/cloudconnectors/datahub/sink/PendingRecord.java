package io.cloudconnectors.datahub.sink;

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

  /** The body of a put. Fields that the topic has gained since a record was encoded are null. */
  static byte[] frame(List<Entry> records, int topicWidth) {
    int length = 0;
    for (Entry record : records) {
      length += ProtoWriter.sizeOf(((PendingRecord) record).length(topicWidth));
    }
    ProtoWriter frame = Frame.begin(length);
    for (Entry record : records) {
      ((PendingRecord) record).writeTo(frame, topicWidth);
    }
    return Frame.end(frame);
  }

  private int valuesLength(int topicWidth) {
    return bytes().length + Math.max(0, topicWidth - width) * ProtoWriter.sizeOf(0);
  }

  private int length(int topicWidth) {
    return attributes.length + ProtoWriter.sizeOf(valuesLength(topicWidth));
  }

  private void writeTo(ProtoWriter frame, int topicWidth) {
    frame.begin(1, length(topicWidth));
    frame.raw(attributes);
    frame.begin(9, valuesLength(topicWidth));
    frame.raw(bytes());
    for (int i = width; i < topicWidth; i++) {
      frame.begin(1, 0);
    }
  }
}
