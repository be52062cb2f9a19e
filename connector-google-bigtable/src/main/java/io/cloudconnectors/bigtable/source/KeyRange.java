package io.cloudconnectors.bigtable.source;

import com.google.bigtable.v2.RowRange;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import com.google.protobuf.ByteString;
import io.cloudconnectors.bigtable.codec.KeyPart;
import io.cloudconnectors.bigtable.codec.RowKey;
import io.cloudconnectors.core.BadValueException;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.value.TextForm;
import io.cloudconnectors.core.value.Utf8;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import lombok.Value;
import org.apache.seatunnel.api.configuration.Option;
import org.jspecify.annotations.Nullable;

/** The keys from the start on and before the end. An empty bound leaves that side open. */
@Value
class KeyRange implements Serializable {
  private static final long serialVersionUID = 1L;

  RowKey start;
  RowKey end;

  static KeyRange from(JobOptions options, List<KeyPart> key) {
    RowKey start = bound(options, BigtableSourceFactory.START_ROWKEY, key);
    RowKey end = bound(options, BigtableSourceFactory.END_ROWKEY, key);
    if (!end.isEmpty() && start.compareTo(end) > 0) {
      throw options.invalid(
          "option start_rowkey ("
              + start
              + ") is after end_rowkey ("
              + end
              + "); keys compare byte by byte, so 10 is before 9");
    }
    return new KeyRange(start, end);
  }

  /** Where keys begin with a binary number, a bound is such a number. */
  private static RowKey bound(JobOptions options, Option<String> option, List<KeyPart> key) {
    String text = options.verbatim(option);
    if (text == null || text.isEmpty()) {
      return RowKey.EMPTY;
    }
    try {
      if (key.isEmpty() || !key.get(0).binary()) {
        return new RowKey(Utf8.encode(text));
      }
      return new RowKey(
          key.get(0).form().encode(TextForm.of(key.get(0).field().type()).parse(text)));
    } catch (BadValueException e) {
      throw options.invalid("option " + option.key() + " is no key: " + e.getMessage());
    }
  }

  /** As checkpoints keep it: the start's length, the start, the end. */
  byte[] toBytes() {
    return Bytes.concat(Ints.toByteArray(start.bytes().length), start.bytes(), end.bytes());
  }

  static KeyRange fromBytes(byte[] bytes) {
    int middle = Integer.BYTES + Ints.fromByteArray(bytes);
    return new KeyRange(
        new RowKey(Arrays.copyOfRange(bytes, Integer.BYTES, middle)),
        new RowKey(Arrays.copyOfRange(bytes, middle, bytes.length)));
  }

  boolean isBeforeEnd(RowKey key) {
    return end.isEmpty() || key.compareTo(end) < 0;
  }

  /** What is left after this key, or null if nothing is: Bigtable refuses an empty range. */
  @Nullable RowRange after(RowKey last) {
    if (!isBeforeEnd(start) || !isBeforeEnd(last.successor())) {
      return null;
    }
    RowRange.Builder range = RowRange.newBuilder();
    if (!last.isEmpty()) {
      range.setStartKeyOpen(ByteString.copyFrom(last.bytes()));
    } else if (!start.isEmpty()) {
      range.setStartKeyClosed(ByteString.copyFrom(start.bytes()));
    }
    if (!end.isEmpty()) {
      range.setEndKeyOpen(ByteString.copyFrom(end.bytes()));
    }
    return range.build();
  }
}
