package io.cloudconnectors.dynamodb.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.source.Cursor;
import io.cloudconnectors.core.source.RowBatch;
import io.cloudconnectors.core.value.Json;
import io.cloudconnectors.dynamodb.codec.ItemKey;
import io.cloudconnectors.dynamodb.stream.Change;
import io.cloudconnectors.dynamodb.stream.ChangeLayout;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads every so many files of an export, one after the other. A position is a file's index and the
 * number of its lines that were read.
 */
final class ExportCursor implements Cursor {
  private static final long PAUSE = TimeUnit.MILLISECONDS.toNanos(500);

  /** The way back to a position is taken in steps, so that it does not count as one call. */
  private static final int SKIPPED_AT_ONCE = 10_000;

  private final Exports exports;
  private final ChangeLayout layout;
  private final String arn;
  private final int step;
  private int index;
  private long done;
  private @Nullable ExportLines lines;

  ExportCursor(
      Exports exports, ChangeLayout layout, ExportShare share, byte @Nullable [] position) {
    this.exports = exports;
    this.layout = layout;
    this.arn = share.arn();
    this.step = share.step();
    this.index = position == null ? share.first() : ByteBuffer.wrap(position).getInt(0);
    this.done = position == null ? 0 : ByteBuffer.wrap(position).getLong(Integer.BYTES);
  }

  @Override
  public RowBatch fetch(RowBatch batch) {
    Manifest export = exports.of(arn);
    if (export == null) {
      return batch.pauseFor(PAUSE);
    }
    if (index < export.files().size()) {
      Manifest.DataFile file = export.files().get(index);
      try {
        read(export, file, batch);
      } catch (IOException | IllegalArgumentException e) {
        throw ExportLines.damaged(file, e);
      }
    }
    return batch.end(
        ByteBuffer.allocate(Integer.BYTES + Long.BYTES).putInt(index).putLong(done).array(),
        index < export.files().size() ? RowBatch.Next.MORE : RowBatch.Next.END);
  }

  private void read(Manifest export, Manifest.DataFile file, RowBatch batch) throws IOException {
    if (lines == null) {
      batch.requested();
      batch.left(
          IntStream.range(index, export.files().size())
                  .filter(i -> (i - index) % step == 0)
                  .mapToLong(i -> export.files().get(i).items())
                  .sum()
              - done);
      lines = new ExportLines(exports.files(), file);
    }
    ExportLines open = lines;
    String action = "read " + file.place();
    for (int skipped = 0; !batch.isFull() && skipped < SKIPPED_AT_ONCE; ) {
      JsonParser json = open.next();
      if (json == null) {
        close();
        index += step;
        done = 0;
        return;
      }
      if (open.number() <= done) {
        json.skipChildren();
        skipped++;
        continue;
      }
      if (export.isIncremental()) {
        addChange(json, open.bytes(), export.hasOldImages(), action, batch);
      } else {
        addItem(json, open.bytes(), action, batch);
      }
      done++;
      batch.covered(batch.covered() + 1);
    }
  }

  /** Reads {"Item": item}. */
  private void addItem(JsonParser json, byte[] bytes, String action, RowBatch batch)
      throws IOException {
    if (!"Item".equals(json.nextFieldName()) || json.nextToken() != JsonToken.START_OBJECT) {
      throw new IOException("a line has no item");
    }
    int start = Json.offset(json);
    try {
      batch.add(layout.reader().read(json, bytes), Json.offset(json) - (long) start);
    } catch (BadValueException e) {
      Json.leave(json, 2);
      try (JsonParser item = Json.parserAt(bytes, start)) {
        batch.reject(
            ConnectorException.badRow(action, ItemKey.read(item, layout.keyNames()), e),
            out -> out.writeRawValue(textSince(start, json, bytes)));
      }
    }
    Json.leave(json, 1);
  }

  /** A line has no name for its event. Without old images, a new one may be that of an update. */
  private void addChange(
      JsonParser json, byte[] bytes, boolean hasOldImages, String action, RowBatch batch)
      throws IOException {
    int start = Json.offset(json);
    Change change = new Change(layout);
    boolean existed = !hasOldImages;
    boolean exists = false;
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      json.nextToken();
      existed |= name.equals("OldImage");
      exists |= name.equals("NewImage");
      change.read(name, json, bytes);
      json.skipChildren();
    }
    change.addTo(
        batch,
        !exists ? Change.Event.REMOVE : existed ? Change.Event.MODIFY : Change.Event.INSERT,
        action,
        out -> out.writeRawValue(textSince(start, json, bytes)));
  }

  private static String textSince(int start, JsonParser json, byte[] bytes) {
    return new String(bytes, start, Json.offset(json) + 1 - start, UTF_8);
  }

  @Override
  public void close() {
    if (lines != null) {
      lines.close();
      lines = null;
    }
  }
}
