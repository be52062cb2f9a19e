package io.cloudconnectors.datahub.codec;

import org.jspecify.annotations.Nullable;

/** Reads one value of a record, exactly or not at all. One thread at a time uses it. */
@FunctionalInterface
public interface ValueReader {
  @Nullable Object read(byte[] bytes, int from, int length);
}
