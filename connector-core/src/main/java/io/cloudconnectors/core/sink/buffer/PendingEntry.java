package io.cloudconnectors.core.sink.buffer;

import io.cloudconnectors.core.sink.Entry;
import io.cloudconnectors.core.value.Json;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/** An entry that is not yet stored, with what the buffer needs to know about it. */
@Getter
public final class PendingEntry {
  private final Entry entry;

  /** This is kept here so that cutting a batch need not fetch each array from memory. */
  private final int length;

  /** Describes the entry's row in a dead letter. It is null if a bad row fails the job. */
  private final Json.@Nullable Content deadLetter;

  /**
   * Whether the key's next entry belongs with it, as the other half of an update does, and must
   * share its request.
   */
  private final boolean firstHalf;

  public PendingEntry(Entry entry, Json.@Nullable Content deadLetter) {
    this(entry, deadLetter, false);
  }

  private PendingEntry(Entry entry, Json.@Nullable Content deadLetter, boolean firstHalf) {
    this.entry = entry;
    this.length = entry.bytes().length;
    this.deadLetter = deadLetter;
    this.firstHalf = firstHalf;
  }

  public PendingEntry asFirstHalf() {
    return new PendingEntry(entry, deadLetter, true);
  }
}
