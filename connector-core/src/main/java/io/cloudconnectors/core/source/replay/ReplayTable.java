package io.cloudconnectors.core.source.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.source.Cursor;
import io.cloudconnectors.core.source.RowBatch;
import io.cloudconnectors.core.source.SourceSession;
import io.cloudconnectors.core.source.SourceTable;
import io.cloudconnectors.core.source.Split;
import io.cloudconnectors.core.source.ValueLimits;
import io.cloudconnectors.core.value.FieldType;
import io.cloudconnectors.core.value.JsonForm;
import io.cloudconnectors.core.value.TableHints;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import lombok.Getter;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/**
 * One table's dead letters as a single split. A position is the number of rows that have been
 * emitted.
 */
@SuppressWarnings("serial") // Its collections are the JDK's, which are serializable.
final class ReplayTable implements SourceTable, SourceSession {
  private static final long serialVersionUID = 1L;
  private static final ValueLimits LIMITS = new ValueLimits(64 << 20, ValueLimits.NANOSECONDS);

  @Getter private final CatalogTable produced;
  private final List<String> rows = new ArrayList<>();
  private final List<RowKind> kinds = new ArrayList<>();

  /** Fails if a value does not fit its type, before any row is written. */
  ReplayTable(CatalogTable produced, List<Letter> letters) {
    this.produced = produced;
    JsonForm form = form();
    List<String> fields = Arrays.asList(produced.getSeaTunnelRowType().getFieldNames());
    for (Letter letter : letters) {
      String row = letter.row(fields);
      try {
        form.parse(row);
      } catch (BadValueException e) {
        throw letter.unreadable(e.getMessage() + "; mend the value, or its type");
      }
      rows.add(row);
      kinds.add(letter.kind());
    }
  }

  private JsonForm form() {
    return JsonForm.keepingScales(FieldType.of(produced.getSeaTunnelRowType()));
  }

  @Override
  public String name() {
    return "the dead letters of " + TableHints.name(produced);
  }

  @Override
  public ValueLimits limits() {
    return LIMITS;
  }

  @Override
  public List<Split> splits(int parallelism) {
    return Collections.singletonList(Split.of("letters", new byte[0]));
  }

  @Override
  public byte[] state() {
    return ("letters " + rows.size()).getBytes(UTF_8);
  }

  @Override
  public void checkContinues(byte[] firstState) {
    if (!Arrays.equals(firstState, state())) {
      throw ConnectorException.invalidJob(
          "The checkpoint is not of a replay of these letters; start the job afresh");
    }
  }

  @Override
  public SourceSession open() {
    return this;
  }

  @Override
  public Cursor cursor(Split split) {
    JsonForm form = form();
    AtomicInteger next =
        new AtomicInteger(
            split.position() == null ? 0 : ByteBuffer.wrap(split.position()).getInt());
    return batch -> {
      while (next.get() < rows.size() && !batch.isFull()) {
        String text = rows.get(next.get());
        SeaTunnelRow row = (SeaTunnelRow) form.parse(text);
        row.setRowKind(kinds.get(next.getAndIncrement()));
        batch.add(row, text.length());
      }
      return batch.end(
          ByteBuffer.allocate(Integer.BYTES).putInt(next.get()).array(),
          next.get() < rows.size() ? RowBatch.Next.MORE : RowBatch.Next.END);
    };
  }

  @Override
  public void close() {}
}
