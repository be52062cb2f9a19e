package io.cloudconnectors.core.verify.runtime;

import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/**
 * A hash table from keys to small numbers that takes at most a megabyte of the heap. It is cut into
 * parts that grow one by one, and a part that outgrows its share is mapped from a temporary file.
 * One thread at a time uses it.
 *
 * <p>A slot is two longs: the high half of the key's hash, and then some of its low half above the
 * value. So 90 bits tell keys apart.
 */
final class KeyTable implements AutoCloseable {
  static final int VALUE_BITS = 44;
  private static final long VALUE_MASK = (1L << VALUE_BITS) - 1;
  private static final int PARTS = 64;
  private static final int SLOT_BYTES = 2 * Long.BYTES;
  private static final int FIRST_SLOTS = 16;
  private static final int MOST_SLOTS_ON_HEAP = 1 << 10;

  /** One mapping takes under 2 GB. */
  private static final int MOST_SLOTS = 1 << 26;

  private final Part[] parts = new Part[PARTS];

  KeyTable() {
    Arrays.setAll(parts, i -> new Part(LongBuffer.allocate(2 * FIRST_SLOTS), null));
  }

  /** Returns 0 for a key that has no value. */
  long get(KeyHash key) {
    Part part = parts[partOf(key)];
    return part.slots.get(part.find(key.high(), key.low()) + 1) & VALUE_MASK;
  }

  /** The value must be above 0. */
  void put(KeyHash key, long value) throws IOException {
    Part part = parts[partOf(key)];
    part.put(key.high(), (key.low() & ~VALUE_MASK) | value);
    if (part.size > part.capacity() / 4 * 3) {
      parts[partOf(key)] = grown(part);
      part.release();
    }
  }

  private static int partOf(KeyHash key) {
    return (int) key.low() & (PARTS - 1);
  }

  private static Part grown(Part part) throws IOException {
    if (part.capacity() == MOST_SLOTS) {
      throw new IOException("one task compares at most 3 billion keys; raise the parallelism");
    }
    int slots = 2 * part.capacity();
    Part larger =
        slots <= MOST_SLOTS_ON_HEAP
            ? new Part(LongBuffer.allocate(2 * slots), null)
            : mapped(slots);
    for (int at = 0; at < part.slots.capacity(); at += 2) {
      if (part.slots.get(at + 1) != 0) {
        larger.put(part.slots.get(at), part.slots.get(at + 1));
      }
    }
    return larger;
  }

  /**
   * The zeros are written out, so that a full disk shows here and not as a fault in a later access
   * to memory.
   */
  private static Part mapped(int slots) throws IOException {
    ScratchFile file = new ScratchFile();
    try {
      byte[] zeros = new byte[MOST_SLOTS_ON_HEAP * SLOT_BYTES];
      for (int written = 0; written < slots; written += MOST_SLOTS_ON_HEAP) {
        file.content().write(zeros);
      }
      return new Part(
          file.content()
              .getChannel()
              .map(FileChannel.MapMode.READ_WRITE, 0, (long) slots * SLOT_BYTES)
              .order(ByteOrder.nativeOrder())
              .asLongBuffer(),
          file);
    } catch (IOException e) {
      file.close();
      throw e;
    }
  }

  /** The table must not be used again. */
  @Override
  public void close() {
    Arrays.stream(parts).forEach(Part::release);
  }

  @RequiredArgsConstructor
  private static final class Part {
    final LongBuffer slots;
    final @Nullable ScratchFile file;
    int size;

    int capacity() {
      return slots.capacity() / 2;
    }

    /** The index of the key's slot, or of the free one that it would take. */
    int find(long high, long low) {
      int mask = slots.capacity() - 2;
      int at = (int) high & mask;
      while (slots.get(at + 1) != 0
          && (slots.get(at) != high || ((slots.get(at + 1) ^ low) & ~VALUE_MASK) != 0)) {
        at = (at + 2) & mask;
      }
      return at;
    }

    void put(long high, long lowAndValue) {
      int at = find(high, lowAndValue);
      size += slots.get(at + 1) == 0 ? 1 : 0;
      slots.put(at, high).put(at + 1, lowAndValue);
    }

    void release() {
      if (file != null) {
        file.close();
      }
    }
  }
}
