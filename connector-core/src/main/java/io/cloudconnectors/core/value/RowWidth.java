package io.cloudconnectors.core.value;

import java.util.Arrays;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/** Fits a row to a schema that has more or fewer fields at its end. */
public final class RowWidth {
  private RowWidth() {}

  /** The row cut off or filled up with nulls; itself if it has that width. */
  public static SeaTunnelRow withWidth(SeaTunnelRow row, int width) {
    if (row.getArity() == width) {
      return row;
    }
    SeaTunnelRow fitted = new SeaTunnelRow(Arrays.copyOf(row.getFields(), width));
    fitted.setRowKind(row.getRowKind());
    fitted.setTableId(row.getTableId());
    return fitted;
  }
}
