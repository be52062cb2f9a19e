package io.cloudconnectors.core.verify.runtime;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.function.Function;
import lombok.Value;

/** Stands for a key. With 128 bits, no two keys of any table share one. */
@Value
class KeyHash {
  long high;
  long low;

  /** Returns a function for one thread. */
  static Function<byte[], KeyHash> hasher() {
    MessageDigest digest;
    try {
      digest = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new LinkageError("Every JVM has SHA-256", e);
    }
    return identity -> {
      ByteBuffer bytes = ByteBuffer.wrap(digest.digest(identity));
      return new KeyHash(bytes.getLong(), bytes.getLong());
    };
  }
}
