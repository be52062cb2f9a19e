package io.cloudconnectors.bench.bigtable;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cloudconnectors.testkit.Rows;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/**
 * A table with one cell for each numbered row, so that a read in cell mode delivers as many rows as
 * any other. Consecutive rows give one field each to a Bigtable row of the usual width.
 */
final class CellTable {
  private CellTable() {}

  static Pages pages(Rows rows, Cells cells) {
    int width = cells.count() - 1;
    return new Pages(
        cells,
        (rows.count() + width - 1) / width,
        key -> {
          SeaTunnelRow joined = new SeaTunnelRow(cells.count());
          joined.setField(0, Rows.id(key));
          for (int field = 1; field <= width && key * width + field <= rows.count(); field++) {
            joined.setField(field, rows.row(key * width + field - 1).getField(field));
          }
          return joined;
        });
  }

  /** The cell that stands for this row, as cell mode gives it. */
  static Object[] cell(Cells cells, SeaTunnelRow row) {
    int width = cells.count() - 1;
    long number = Long.parseLong(((String) row.getField(0)).substring(1));
    int field = 1 + (int) (number % width);
    return new Object[] {
      Rows.id(number / width).getBytes(UTF_8),
      Cells.FAMILY,
      cells.qualifier(field).toByteArray(),
      Pages.MICROS,
      cells.encode(field, row.getField(field)).toByteArray()
    };
  }
}
