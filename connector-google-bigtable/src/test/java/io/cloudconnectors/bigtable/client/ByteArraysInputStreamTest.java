package io.cloudconnectors.bigtable.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class ByteArraysInputStreamTest {
  @Property(seed = "1", tries = 300)
  void readsOfAnySizeGiveThePiecesJoined(
      @ForAll @Size(max = 8) List<byte[]> parts, @ForAll @IntRange(min = 1, max = 300) int size) {
    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    ByteArraysInputStream pieces = new ByteArraysInputStream(parts.size());
    parts.forEach(joined::writeBytes);
    parts.forEach(pieces::add);

    ByteArrayOutputStream read = new ByteArrayOutputStream();
    byte[] buffer = new byte[1 + size];
    while (pieces.available() > 0) {
      assertThat(pieces.available()).isEqualTo(joined.size() - read.size());
      read.write(pieces.read());
      read.write(buffer, 1, Math.max(0, pieces.read(buffer, 1, size)));
    }

    assertThat(read.toByteArray()).isEqualTo(joined.toByteArray());
    assertThat(pieces.read()).isEqualTo(-1);
  }
}
