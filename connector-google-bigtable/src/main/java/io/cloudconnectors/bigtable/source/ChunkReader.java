package io.cloudconnectors.bigtable.source;

import com.google.bigtable.v2.ReadRowsResponse;
import com.google.bigtable.v2.ReadRowsResponse.CellChunk;
import com.google.protobuf.WireFormat;
import io.cloudconnectors.bigtable.codec.RowKey;
import io.cloudconnectors.core.proto.ProtoReader;
import io.cloudconnectors.core.source.RowBatch;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/**
 * Assembles rows from the wire bytes of ReadRows responses.
 *
 * <p>A chunk is a cell or a piece of one. It leaves out the key, family and qualifier that it
 * shares with the one before. A row may span responses, and counts only once a chunk commits it:
 * until then the service may reset it and send it again.
 */
final class ChunkReader {
  private static final int BYTES = WireFormat.WIRETYPE_LENGTH_DELIMITED;
  private static final int CHUNK = ReadRowsResponse.CHUNKS_FIELD_NUMBER << 3 | BYTES;
  private static final int LAST_SCANNED =
      ReadRowsResponse.LAST_SCANNED_ROW_KEY_FIELD_NUMBER << 3 | BYTES;
  private static final int KEY = CellChunk.ROW_KEY_FIELD_NUMBER << 3 | BYTES;
  private static final int FAMILY = CellChunk.FAMILY_NAME_FIELD_NUMBER << 3 | BYTES;
  private static final int QUALIFIER = CellChunk.QUALIFIER_FIELD_NUMBER << 3 | BYTES;
  private static final int TIMESTAMP = CellChunk.TIMESTAMP_MICROS_FIELD_NUMBER << 3;
  private static final int LABEL = CellChunk.LABELS_FIELD_NUMBER << 3 | BYTES;
  private static final int VALUE = CellChunk.VALUE_FIELD_NUMBER << 3 | BYTES;
  private static final int VALUE_SIZE = CellChunk.VALUE_SIZE_FIELD_NUMBER << 3;
  private static final int RESET = CellChunk.RESET_ROW_FIELD_NUMBER << 3;
  private static final int COMMIT = CellChunk.COMMIT_ROW_FIELD_NUMBER << 3;

  // These are sets of a chunk's fields, with one bit for each field number.
  private static final int NEW_ROW = bit(KEY) | bit(FAMILY) | bit(QUALIFIER);
  private static final int NEW_CELL = bit(FAMILY) | bit(QUALIFIER) | bit(TIMESTAMP) | bit(LABEL);

  private final Decoder decoder;
  private ProtoReader in = new ProtoReader(new byte[0], 0);

  /** The key of the last whole row, or a later one that the service has scanned past. */
  @Getter private RowKey lastKey;

  /** The number of whole rows, bad ones included. */
  @Getter private long rows;

  private RowKey scanned = RowKey.EMPTY;

  /** This is the key of the row that is open, and empty between rows. */
  private RowKey key = RowKey.EMPTY;

  private long rowBytes;
  private boolean labelled;
  private long micros;

  /** This gathers the value of a cell that comes in pieces. */
  private @Nullable ByteBuffer pieces;

  ChunkReader(Decoder decoder, RowKey lastKey) {
    this.decoder = decoder;
    this.lastKey = lastKey;
  }

  private static int bit(int tag) {
    return 1 << (tag >>> 3);
  }

  /** Takes the next response, when {@link #readInto} has left room in its batch. */
  void feed(byte[] response) {
    in = new ProtoReader(response, 0);
  }

  /** Adds rows until the batch is full or the response is used up. */
  void readInto(RowBatch batch) {
    decoder.addRest(batch);
    if (batch.isFull()) {
      return;
    }
    while (in.at() < in.bytes().length) {
      int tag = in.tag();
      if (tag == CHUNK) {
        readChunk(in.enter(), batch);
        if (batch.isFull()) {
          return;
        }
      } else if (tag == LAST_SCANNED) {
        scanned = readKey();
      } else {
        in.skip(tag);
      }
    }
    // It holds only once all chunks of its response are read, wherever it stood among them.
    if (key.isEmpty() && scanned.compareTo(lastKey) > 0) {
      lastKey = scanned;
    }
  }

  void requireNoOpenRow() throws IOException {
    if (!key.isEmpty()) {
      throw new IOException("the stream ended inside the row " + key);
    }
  }

  private void readChunk(int end, RowBatch batch) {
    rowBytes += end - in.at();
    if (pieces == null) {
      labelled = false;
      micros = 0;
    }
    boolean insideRow = !key.isEmpty();
    int fields = 0;
    int qualifierFrom = 0;
    int qualifierLength = -1;
    int valueFrom = 0;
    int valueLength = 0;
    int valueSize = 0;
    boolean reset = false;
    boolean commit = false;
    while (in.at() < end) {
      int tag = in.tag();
      fields |= tag <= COMMIT ? bit(tag) : 0;
      switch (tag) {
        case KEY:
          begin(readKey());
          break;
        case FAMILY:
          int familyFrom = stepOverWrapped();
          decoder.family(in.bytes(), familyFrom, in.at() - familyFrom);
          break;
        case QUALIFIER:
          qualifierFrom = stepOverWrapped();
          qualifierLength = in.at() - qualifierFrom;
          break;
        case TIMESTAMP:
          micros = in.varint();
          break;
        case LABEL:
          in.skip(tag);
          labelled = true;
          break;
        case VALUE:
          valueFrom = stepOver();
          valueLength = in.at() - valueFrom;
          break;
        case VALUE_SIZE:
          valueSize = (int) in.varint();
          break;
        case RESET:
          reset = in.varint() != 0;
          break;
        case COMMIT:
          commit = in.varint() != 0;
          break;
        default:
          in.skip(tag);
      }
    }
    if (reset) {
      require(insideRow && fields == bit(RESET), "a reset came between rows or with data");
      closeRow();
      return;
    }
    checkFields(fields, insideRow);
    if (qualifierLength >= 0) {
      decoder.qualifier(in.bytes(), qualifierFrom, qualifierLength);
    }
    take(valueFrom, valueLength, valueSize);
    if (commit) {
      commit(batch);
    }
  }

  private void checkFields(int fields, boolean insideRow) {
    require(
        insideRow || (fields & NEW_ROW) == NEW_ROW,
        "a row began without its key, family or qualifier");
    require(
        (fields & (bit(FAMILY) | bit(QUALIFIER))) != bit(FAMILY),
        "a family began without a qualifier");
    require(pieces == null || (fields & NEW_CELL) == 0, "a cell began inside a value");
  }

  /** Moves to the end of a field's content, and returns where that began. */
  private int stepOver() {
    int end = in.enter();
    int from = in.at();
    in.moveTo(end);
    return from;
  }

  /** The same for a StringValue or BytesValue, whose one field is left out when it is empty. */
  private int stepOverWrapped() {
    int end = in.enter();
    if (in.at() == end) {
      return end;
    }
    in.tag();
    return stepOver();
  }

  private RowKey readKey() {
    int from = stepOver();
    return new RowKey(Arrays.copyOfRange(in.bytes(), from, in.at()));
  }

  private void begin(RowKey next) {
    if (key.isEmpty()) {
      require(next.compareTo(lastKey) > 0, "row keys are not increasing");
      key = next;
      decoder.begin(next);
    } else {
      require(next.isEmpty() || next.equals(key), "a row began inside another");
    }
  }

  /** Every piece of a value but its last gives the size of the whole. */
  private void take(int from, int length, int wholeSize) {
    if (pieces == null && wholeSize == 0) {
      cell(in.bytes(), from, length);
      return;
    }
    require(
        wholeSize >= 0 && (pieces == null || wholeSize == 0 || wholeSize == pieces.capacity()),
        "a value's size is negative or has changed");
    ByteBuffer whole = pieces == null ? ByteBuffer.allocate(wholeSize) : pieces;
    require(
        wholeSize > 0 ? length <= whole.remaining() : length == whole.remaining(),
        "a value's pieces do not add up to its size");
    whole.put(in.bytes(), from, length);
    pieces = wholeSize > 0 ? whole : null;
    if (wholeSize == 0) {
      cell(whole.array(), 0, whole.capacity());
    }
  }

  private void cell(byte[] bytes, int from, int length) {
    if (!labelled) {
      decoder.cell(micros, bytes, from, length);
    }
  }

  private void commit(RowBatch batch) {
    require(pieces == null, "a row ended inside a value");
    decoder.finish(rowBytes, batch);
    rows++;
    lastKey = key;
    closeRow();
  }

  private void closeRow() {
    key = RowKey.EMPTY;
    pieces = null;
    rowBytes = 0;
  }

  private void require(boolean holds, String fault) {
    if (!holds) {
      throw new IllegalStateException("after the key " + lastKey + ", " + fault);
    }
  }
}
