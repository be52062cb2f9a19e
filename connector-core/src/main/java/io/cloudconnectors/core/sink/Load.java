package io.cloudconnectors.core.sink;

/** The size of some entries, in each measure that a service limits. */
final class Load {
  long entries;
  long bytes;
  long mutations;

  void add(Entry entry) {
    entries++;
    bytes += entry.length;
    mutations += entry.mutations();
  }

  void remove(Entry entry) {
    entries--;
    bytes -= entry.length;
    mutations -= entry.mutations();
  }

  void add(Load other) {
    entries += other.entries;
    bytes += other.bytes;
    mutations += other.mutations;
  }

  void remove(Load other) {
    entries -= other.entries;
    bytes -= other.bytes;
    mutations -= other.mutations;
  }

  /** Whether this is enough for so many batches. */
  boolean fills(long batches, BatchLimits limits) {
    return entries >= batches * limits.entries()
        || bytes >= batches * limits.bytes()
        || mutations >= batches * limits.mutations();
  }

  boolean hasRoomFor(Entry entry, BatchLimits limits) {
    return entries < limits.entries()
        && bytes + entry.length <= limits.bytes()
        && mutations + entry.mutations() <= limits.mutations();
  }
}
