package io.cloudconnectors.core.source;

import io.cloudconnectors.core.state.StateFormat;
import io.cloudconnectors.core.state.StateInput;
import io.cloudconnectors.core.state.StateOutput;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import lombok.AccessLevel;
import lombok.AllArgsConstructor;
import lombok.Value;
import lombok.With;
import org.apache.seatunnel.api.source.SourceSplit;
import org.jspecify.annotations.Nullable;

/**
 * A part of a table that one cursor reads in order: a scan segment, a key range, a shard. Its range
 * and position are the connector's own bytes. Checkpoints keep them, so every later release must
 * read them.
 */
@Value
@With
@AllArgsConstructor(access = AccessLevel.PRIVATE)
@SuppressWarnings("serial") // Its collections are the JDK's, which are serializable.
public class Split implements SourceSplit {
  private static final long serialVersionUID = 1L;

  public static final StateFormat<Split> FORMAT = new StateFormat<>(Split::write, Split::read);

  /** The table's id within the job. Core sets it. */
  String table;

  /** It is unique within the table. */
  String name;

  /** The names of the splits that must be finished before this one starts. */
  List<String> parents;

  /** What to read. */
  byte[] range;

  /** Where the last emitted row stood; null at the start of the range. */
  byte @Nullable [] position;

  /** Whether it has been read to its end, and waits only to be reported. Core sets it. */
  boolean finished;

  /** What a finished split named to go on from it. Core sets it. */
  List<Split> successors;

  /** The number from which its {@link #owner} follows. Core sets it. */
  int slot;

  public static Split of(String name, byte[] range) {
    return new Split(
        "", name, Collections.emptyList(), range, null, false, Collections.emptyList(), 0);
  }

  @Override
  public String splitId() {
    return idOf(name);
  }

  public List<String> parentIds() {
    return parents.stream().map(this::idOf).collect(Collectors.toList());
  }

  private String idOf(String sibling) {
    return table + "/" + sibling;
  }

  /**
   * Its reader. This is a pure function, because on Spark each partition works it out for itself.
   */
  public int owner(int parallelism) {
    return slot % parallelism;
  }

  public static void write(StateOutput out, Split split) throws IOException {
    out.writeUTF(split.table);
    out.writeUTF(split.name);
    out.writeNames(split.parents);
    out.writeArray(split.range);
    out.writeArray(split.position);
    out.writeBoolean(split.finished);
    out.writeAll(split.successors, Split::write);
    out.writeInt(split.slot);
  }

  public static Split read(StateInput in) throws IOException {
    return new Split(
        in.readUTF(),
        in.readUTF(),
        in.readNames(),
        in.readArray(),
        in.readArrayOrNull(),
        in.readBoolean(),
        in.version() == 1 ? Collections.emptyList() : in.readAll(Split::read),
        in.readInt());
  }

  /** Ranges and positions are users' keys, and stay out of the engines' logs. */
  @Override
  public String toString() {
    return splitId();
  }
}
