package io.cloudconnectors.core.source;

import io.cloudconnectors.core.ConnectorException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/**
 * How splits and the enumerator's state stand in checkpoints. Users keep savepoints across
 * upgrades: a change here is a new version, and every old one stays readable.
 */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
final class StateFormat<T> implements Serializer<T> {
  static final StateFormat<Split> SPLITS =
      new StateFormat<>(StateFormat::writeSplit, StateFormat::readSplit);
  static final StateFormat<Lineage> LINEAGE =
      new StateFormat<>(StateFormat::writeLineage, StateFormat::readLineage);

  private static final int VERSION = 1;
  private static final int ABSENT = -1;

  private final Writer<T> writer;
  private final Reader<T> reader;

  private interface Writer<T> {
    void write(DataOutputStream out, T value) throws IOException;
  }

  private interface Reader<T> {
    T read(DataInputStream in) throws IOException;
  }

  @Override
  public byte[] serialize(T value) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.write(VERSION);
    writer.write(new DataOutputStream(bytes), value);
    return bytes.toByteArray();
  }

  @Override
  public T deserialize(byte[] bytes) throws IOException {
    DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
    if (in.read() != VERSION) {
      throw ConnectorException.invalidJob(
          "The checkpoint was written by SeaTunnel's own connector or by a later release of this one; restore it with that, or start the job afresh");
    }
    return reader.read(in);
  }

  private static void writeSplit(DataOutputStream out, Split split) throws IOException {
    out.writeUTF(split.table());
    out.writeUTF(split.name());
    writeAll(out, split.parents(), DataOutputStream::writeUTF);
    writeBytes(out, split.range());
    writeBytes(out, split.position());
    out.writeBoolean(split.finished());
    out.writeInt(split.slot());
  }

  private static Split readSplit(DataInputStream in) throws IOException {
    return new Split(
        in.readUTF(),
        in.readUTF(),
        readNames(in),
        Objects.requireNonNull(readBytes(in)),
        readBytes(in),
        in.readBoolean(),
        in.readInt());
  }

  private static void writeLineage(DataOutputStream out, Lineage lineage) throws IOException {
    writeAll(out, lineage.planned, DataOutputStream::writeUTF);
    writeAll(out, lineage.waiting.values(), StateFormat::writeSplit);
    writeAll(out, lineage.active, DataOutputStream::writeUTF);
    writeAll(out, lineage.finished, DataOutputStream::writeUTF);
    out.writeInt(lineage.nextSlot);
  }

  private static Lineage readLineage(DataInputStream in) throws IOException {
    Lineage lineage = new Lineage();
    lineage.planned.addAll(readNames(in));
    readAll(in, StateFormat::readSplit).forEach(lineage::giveBack);
    lineage.active.addAll(readNames(in));
    lineage.finished.addAll(readNames(in));
    lineage.nextSlot = in.readInt();
    return lineage;
  }

  private static <E> void writeAll(DataOutputStream out, Collection<E> items, Writer<E> writer)
      throws IOException {
    out.writeInt(items.size());
    for (E item : items) {
      writer.write(out, item);
    }
  }

  private static <E> List<E> readAll(DataInputStream in, Reader<E> reader) throws IOException {
    List<E> items = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      items.add(reader.read(in));
    }
    return items;
  }

  private static List<String> readNames(DataInputStream in) throws IOException {
    return readAll(in, DataInput::readUTF);
  }

  private static void writeBytes(DataOutputStream out, byte @Nullable [] bytes) throws IOException {
    out.writeInt(bytes == null ? ABSENT : bytes.length);
    if (bytes != null) {
      out.write(bytes);
    }
  }

  private static byte @Nullable [] readBytes(DataInputStream in) throws IOException {
    int length = in.readInt();
    if (length == ABSENT) {
      return null;
    }
    byte[] bytes = new byte[length];
    in.readFully(bytes);
    return bytes;
  }
}
