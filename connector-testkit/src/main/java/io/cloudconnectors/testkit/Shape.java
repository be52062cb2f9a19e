package io.cloudconnectors.testkit;

import java.util.ArrayList;
import java.util.List;
import org.apache.seatunnel.api.table.type.BasicType;
import org.apache.seatunnel.api.table.type.SeaTunnelDataType;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;

/**
 * What generated rows look like. Every shape begins with a STRING {@code id} and a BIGINT {@code
 * version}, and its other values follow from the row's number.
 */
public enum Shape {
  /** The id, the version and a short payload. */
  LEDGER,
  /** Ten small fields. */
  SMALL,
  /** Two hundred small fields. */
  WIDE,
  /** An array, a map and a row. */
  NESTED,
  /** A payload of 100 KB. */
  LARGE,
  /** Every type, with its extremes and nulls. */
  EVERY_TYPE;

  public SeaTunnelRowType rowType() {
    List<String> names = new ArrayList<>();
    List<SeaTunnelDataType<?>> types = new ArrayList<>();
    names.add("id");
    types.add(BasicType.STRING_TYPE);
    names.add("version");
    types.add(BasicType.LONG_TYPE);
    for (Field field : fields()) {
      names.add(field.name);
      types.add(field.type);
    }
    return new SeaTunnelRowType(
        names.toArray(new String[0]), types.toArray(new SeaTunnelDataType<?>[0]));
  }

  /** The fields after the id and the version. */
  List<Field> fields() {
    switch (this) {
      case LEDGER:
        return Field.payload(20);
      case SMALL:
        return Field.small(8);
      case WIDE:
        return Field.small(198);
      case NESTED:
        return Field.nested();
      case LARGE:
        return Field.payload(100_000);
      case EVERY_TYPE:
        return Field.everyType();
    }
    throw new AssertionError(this);
  }
}
