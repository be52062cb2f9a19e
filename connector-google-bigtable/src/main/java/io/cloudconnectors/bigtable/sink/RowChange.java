package io.cloudconnectors.bigtable.sink;

import com.google.bigtable.v2.MutateRowsRequest;
import com.google.bigtable.v2.Mutation;
import com.google.protobuf.ByteString;
import com.google.protobuf.WireFormat;
import io.cloudconnectors.bigtable.codec.Cell;
import io.cloudconnectors.bigtable.codec.RowKey;
import io.cloudconnectors.core.proto.ProtoReader;
import io.cloudconnectors.core.sink.Entry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import lombok.Getter;

/** What an entry does to its row, read back from the entry's own bytes. */
@Getter
final class RowChange {
  private static final int BYTES = WireFormat.WIRETYPE_LENGTH_DELIMITED;
  private static final int MUTATION = MutateRowsRequest.Entry.MUTATIONS_FIELD_NUMBER << 3 | BYTES;
  private static final int SET_CELL = Mutation.SET_CELL_FIELD_NUMBER << 3 | BYTES;
  private static final int FAMILY = Mutation.SetCell.FAMILY_NAME_FIELD_NUMBER << 3 | BYTES;
  private static final int QUALIFIER = Mutation.SetCell.COLUMN_QUALIFIER_FIELD_NUMBER << 3 | BYTES;
  private static final int TIMESTAMP = Mutation.SetCell.TIMESTAMP_MICROS_FIELD_NUMBER << 3;

  private final RowKey key;
  private final List<Cell> set = new ArrayList<>();

  /** Each has no value, and for its timestamp the last that is deleted. */
  private final List<Cell> deleted = new ArrayList<>(0);

  private final List<String> clearedFamilies = new ArrayList<>(0);
  private boolean deletesRow;

  RowChange(Entry entry) throws IOException {
    key = (RowKey) Objects.requireNonNull(entry.key());
    ProtoReader in = new ProtoReader(entry.bytes(), 0);
    while (in.at() < in.bytes().length) {
      int tag = in.tag();
      int end = in.enter();
      int start = in.at();
      if (tag == MUTATION && in.tag() == SET_CELL) {
        set.add(readSetCell(in, in.enter()));
      } else if (tag == MUTATION) {
        add(Mutation.parseFrom(Cell.view(in.bytes(), start, end - start)));
      }
      in.moveTo(end);
    }
  }

  /** Nearly all mutations are of this kind, so it is read in place. */
  private static Cell readSetCell(ProtoReader in, int end) {
    String family = "";
    ByteString qualifier = ByteString.EMPTY;
    ByteString value = ByteString.EMPTY;
    long micros = 0;
    while (in.at() < end) {
      int tag = in.tag();
      if (tag == FAMILY) {
        family = in.text();
      } else if (tag == TIMESTAMP) {
        micros = in.varint();
      } else if (tag == QUALIFIER) {
        qualifier = readBytes(in);
      } else {
        value = readBytes(in);
      }
    }
    return new Cell(family, qualifier, micros, value);
  }

  private static ByteString readBytes(ProtoReader in) {
    int end = in.enter();
    ByteString bytes = Cell.view(in.bytes(), in.at(), end - in.at());
    in.moveTo(end);
    return bytes;
  }

  private void add(Mutation mutation) {
    if (mutation.hasDeleteFromColumn()) {
      Mutation.DeleteFromColumn column = mutation.getDeleteFromColumn();
      deleted.add(
          new Cell(
              column.getFamilyName(),
              column.getColumnQualifier(),
              column.getTimeRange().getEndTimestampMicros() - 1,
              ByteString.EMPTY));
    } else if (mutation.hasDeleteFromFamily()) {
      clearedFamilies.add(mutation.getDeleteFromFamily().getFamilyName());
    } else if (mutation.hasMergeToCell()) {
      Mutation.MergeToCell merge = mutation.getMergeToCell();
      set.add(
          new Cell(
              merge.getFamilyName(),
              merge.getColumnQualifier().getRawValue(),
              merge.getTimestamp().getRawTimestampMicros(),
              merge.getInput().getRawValue()));
    } else {
      deletesRow = true;
    }
  }
}
