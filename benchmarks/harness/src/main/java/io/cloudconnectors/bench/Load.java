package io.cloudconnectors.bench;

import io.cloudconnectors.testkit.Rows;
import io.cloudconnectors.testkit.Shape;
import lombok.RequiredArgsConstructor;

/** The shapes of data that a benchmark can move. */
@RequiredArgsConstructor
enum Load {
  SMALL(Shape.SMALL, Long.MAX_VALUE, 1),
  WIDE(Shape.WIDE, Long.MAX_VALUE, 16),
  NESTED(Shape.NESTED, Long.MAX_VALUE, 2),
  LARGE(Shape.LARGE, Long.MAX_VALUE, 400),
  HOT(Shape.SMALL, 1000, 1);

  private final Shape shape;
  private final long keys;

  /** About how many small rows cost as much as one of these. */
  final int weight;

  Rows rows(long count) {
    return new Rows(shape, count, keys);
  }
}
