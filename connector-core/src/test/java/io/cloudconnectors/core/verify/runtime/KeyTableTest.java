package io.cloudconnectors.core.verify.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class KeyTableTest {
  /** So many keys that every part has moved to a file, and grown there. */
  @Test
  void itHoldsWhatAMapWould() throws IOException {
    Random random = new Random(1);
    Function<byte[], KeyHash> hasher = KeyHash.hasher();
    Map<KeyHash, Long> model = new HashMap<>();
    try (KeyTable table = new KeyTable()) {
      for (int step = 0; step < 400_000; step++) {
        KeyHash key = hasher.apply(Integer.toString(random.nextInt(300_000)).getBytes(UTF_8));
        assertThat(table.get(key)).isEqualTo(model.getOrDefault(key, 0L));
        model.put(key, random.nextLong(1, 1L << KeyTable.VALUE_BITS));
        table.put(key, model.get(key));
      }
    }
  }
}
