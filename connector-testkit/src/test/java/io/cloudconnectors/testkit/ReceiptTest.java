package io.cloudconnectors.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ReceiptTest {
  @ParameterizedTest
  @EnumSource
  void checksumIgnoresTheOrderOfRowsButNoValue(Shape shape) {
    Rows rows = new Rows(shape, 2);
    Object[] first = rows.row(0).getFields();
    Object[] second = rows.row(1).getFields();
    long expected = checksum(first, second);

    assertThat(checksum(second, first)).isEqualTo(expected);
    for (int i = 0; i < first.length; i++) {
      Object[] damaged = first.clone();
      damaged[i] = "other";
      assertThat(checksum(damaged, second)).isNotEqualTo(expected);
    }
  }

  private static long checksum(Object[]... rows) {
    Receipt receipt = new Receipt();
    Stream.of(rows).forEach(receipt::add);
    return receipt.checksum();
  }
}
