package io.cloudconnectors.core.sink.runtime;

import io.cloudconnectors.core.value.Field;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/**
 * Puts a row into a checkpoint, as a serialized map from its fields' names to their values. Every
 * value comes back as it was, down to a DECIMAL's scale, which can be part of a key.
 */
final class SavedRows {
  private SavedRows() {}

  static byte[] save(SeaTunnelRow row, List<Field> fields) throws IOException {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    for (int i = 0; i < fields.size(); i++) {
      values.put(fields.get(i).name(), row.getField(i));
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new VectorOutput(bytes)) {
      out.writeObject(values);
    }
    return bytes.toByteArray();
  }

  /** A field that the job has gained since is null. */
  @SuppressWarnings("BanSerializableRead") // The engine reads the same checkpoint in this way.
  static SeaTunnelRow restore(byte[] saved, List<Field> fields) throws IOException {
    try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(saved))) {
      Map<?, ?> values = (Map<?, ?>) in.readObject();
      return new SeaTunnelRow(fields.stream().map(field -> values.get(field.name())).toArray());
    } catch (ClassNotFoundException e) {
      throw new IOException(e);
    }
  }

  /** Vectors are ByteBuffers, which are the only values that Java cannot serialize. */
  private static final class VectorOutput extends ObjectOutputStream {
    VectorOutput(ByteArrayOutputStream out) throws IOException {
      super(out);
      enableReplaceObject(true);
    }

    @Override
    protected Object replaceObject(Object value) {
      return value instanceof ByteBuffer ? new VectorBytes((ByteBuffer) value) : value;
    }
  }

  /** The name of this class is part of the stored format. */
  private static final class VectorBytes implements Serializable {
    private static final long serialVersionUID = 1L;

    private final byte[] bytes;

    VectorBytes(ByteBuffer vector) {
      bytes = new byte[vector.remaining()];
      vector.duplicate().get(bytes);
    }

    private Object readResolve() {
      return ByteBuffer.wrap(bytes);
    }
  }
}
