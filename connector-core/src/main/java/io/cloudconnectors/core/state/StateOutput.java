package io.cloudconnectors.core.state;

import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Writes the fields of a {@link StateFormat}. */
public final class StateOutput extends DataOutputStream {
  static final int ABSENT = -1;

  StateOutput(OutputStream out) {
    super(out);
  }

  public <E> void writeAll(Collection<E> items, StateFormat.Writer<E> writer) throws IOException {
    writeInt(items.size());
    for (E item : items) {
      writer.write(this, item);
    }
  }

  public void writeNames(Collection<String> names) throws IOException {
    writeAll(names, StateOutput::writeUTF);
  }

  public void writeArray(byte @Nullable [] bytes) throws IOException {
    writeInt(bytes == null ? ABSENT : bytes.length);
    if (bytes != null) {
      write(bytes);
    }
  }
}
