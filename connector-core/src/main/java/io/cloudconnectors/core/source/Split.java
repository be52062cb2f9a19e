package io.cloudconnectors.core.source;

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
 * and position are the connector's own bytes; checkpoints keep them, so their form is for ever.
 */
@Value
@With
@AllArgsConstructor(access = AccessLevel.PACKAGE)
@SuppressWarnings("serial") // Its collections are the JDK's, which are serializable.
public class Split implements SourceSplit {
  private static final long serialVersionUID = 1L;

  /** The table's id within the job. */
  @With(AccessLevel.PACKAGE)
  String table;

  /** Unique within the table. */
  String name;

  /** The names of the splits that must be finished before this one starts. */
  List<String> parents;

  /** What to read. */
  byte[] range;

  /** Where the last emitted row stood; null at the start of the range. */
  byte @Nullable [] position;

  @With(AccessLevel.PACKAGE)
  boolean finished;

  /** Decides the reader: see {@link #owner}. */
  @With(AccessLevel.PACKAGE)
  int slot;

  public static Split of(String name, byte[] range) {
    return new Split("", name, Collections.emptyList(), range, null, false, 0);
  }

  @Override
  public String splitId() {
    return idOf(name);
  }

  List<String> parentIds() {
    return parents.stream().map(this::idOf).collect(Collectors.toList());
  }

  private String idOf(String sibling) {
    return table + "/" + sibling;
  }

  /**
   * A pure function, because on Spark each partition works it out with an enumerator of its own.
   */
  int owner(int parallelism) {
    return slot % parallelism;
  }

  /** Ranges and positions are users' keys, and stay out of the engines' logs. */
  @Override
  public String toString() {
    return splitId();
  }
}
