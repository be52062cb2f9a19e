package io.cloudconnectors.core.proto;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class ProtoTest {
  @Property(tries = 200, seed = "1")
  void fieldsAreReadBackOrSkipped(
      @ForAll @IntRange(max = 40_000) int length, @ForAll @IntRange int number) {
    ProtoWriter out = new ProtoWriter(0);
    out.bytes(15, new byte[length]);
    assertThat(out.size()).isEqualTo(ProtoWriter.sizeOf(length));
    out.number(2, number);
    out.bytes(3, "é".getBytes(UTF_8));

    ProtoReader in = new ProtoReader(out.finish(), 0);
    in.skip(in.tag());
    assertThat(in.tag()).isEqualTo(2 << 3);
    assertThat(in.varint()).isEqualTo(number);
    assertThat(in.tag()).isEqualTo(3 << 3 | 2);
    assertThat(in.text()).isEqualTo("é");
  }

  @Test
  void aFieldThatRunsPastTheEndIsRefused() {
    assertThatThrownBy(() -> new ProtoReader(new byte[] {3, 0, 0}, 0).enter())
        .hasMessageContaining("not valid protobuf");
  }
}
