package io.cloudconnectors.core.state;

import java.io.DataInput;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/** Reads what a {@link StateOutput} of this or an earlier release wrote. */
public final class StateInput extends DataInputStream {
  @Getter private final int version;

  StateInput(InputStream in, int version) {
    super(in);
    this.version = version;
  }

  public <E> List<E> readAll(StateFormat.Reader<E> reader) throws IOException {
    List<E> items = new ArrayList<>();
    for (int left = readInt(); left > 0; left--) {
      items.add(reader.read(this));
    }
    return items;
  }

  public List<String> readNames() throws IOException {
    return readAll(DataInput::readUTF);
  }

  public byte[] readArray() throws IOException {
    return Objects.requireNonNull(readArrayOrNull());
  }

  public byte @Nullable [] readArrayOrNull() throws IOException {
    int length = readInt();
    if (length == StateOutput.ABSENT) {
      return null;
    }
    byte[] bytes = new byte[length];
    readFully(bytes);
    return bytes;
  }
}
