package io.cloudconnectors.core.sink.buffer;

import io.cloudconnectors.core.sink.BatchLimits;
import lombok.Getter;

/** The size of some entries, in each measure that a service limits. */
@Getter
final class BatchSize {
  /** What the objects around an entry's bytes take on the heap. */
  private static final int ENTRY_OVERHEAD_BYTES = 160;

  private long entries;
  private long bytes;
  private long mutations;

  void add(PendingEntry pending) {
    change(1, pending.length(), pending.entry().mutations());
  }

  void remove(PendingEntry pending) {
    change(-1, -pending.length(), -pending.entry().mutations());
  }

  void add(BatchSize other) {
    change(other.entries, other.bytes, other.mutations);
  }

  void remove(BatchSize other) {
    change(-other.entries, -other.bytes, -other.mutations);
  }

  BatchSize without(BatchSize part) {
    BatchSize rest = new BatchSize();
    rest.add(this);
    rest.remove(part);
    return rest;
  }

  private void change(long moreEntries, long moreBytes, long moreMutations) {
    entries += moreEntries;
    bytes += moreBytes;
    mutations += moreMutations;
  }

  long heapBytes() {
    return bytes + entries * ENTRY_OVERHEAD_BYTES;
  }

  /** Whether this is enough for so many batches. */
  boolean fills(long batches, BatchLimits limits) {
    return entries >= batches * limits.entries()
        || bytes >= batches * limits.bytes()
        || mutations >= batches * limits.mutations();
  }

  boolean hasRoomFor(PendingEntry pending, BatchLimits limits) {
    return entries < limits.entries()
        && bytes + pending.length() <= limits.bytes()
        && mutations + pending.entry().mutations() <= limits.mutations();
  }
}
