package io.cloudconnectors.core.state;

import io.cloudconnectors.core.failure.ConnectorException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.serialization.Serializer;

/**
 * How one kind of state stands in a checkpoint: a byte for the format's version, then its fields.
 * Users keep savepoints across upgrades, so any change to the fields is a new version, and every
 * earlier one stays readable.
 */
@RequiredArgsConstructor
public final class StateFormat<T> implements Serializer<T> {
  private static final int FIRST_VERSION = 1;
  private static final int VERSION = 5;

  private final Writer<T> writer;
  private final Reader<T> reader;

  /** Writes a value's fields. */
  public interface Writer<T> {
    void write(StateOutput out, T value) throws IOException;
  }

  /** Reads a value's fields, as they are in {@link StateInput#version}. */
  public interface Reader<T> {
    T read(StateInput in) throws IOException;
  }

  @Override
  public byte[] serialize(T value) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.write(VERSION);
    writer.write(new StateOutput(bytes), value);
    return bytes.toByteArray();
  }

  @Override
  public T deserialize(byte[] bytes) throws IOException {
    ByteArrayInputStream in = new ByteArrayInputStream(bytes);
    int version = in.read();
    if (version < FIRST_VERSION || version > VERSION) {
      throw ConnectorException.invalidJob(
          "The checkpoint was written by SeaTunnel's own connector or by a later release of this one; restore it with that, or start the job afresh");
    }
    return reader.read(new StateInput(in, version));
  }
}
