package io.cloudconnectors.bigtable;

import com.google.cloud.bigtable.data.v2.models.RowCell;
import com.google.cloud.bigtable.data.v2.models.RowMutation;
import com.google.cloud.bigtable.data.v2.models.TableId;
import com.google.protobuf.ByteString;
import io.cloudconnectors.bigtable.sink.BigtableSinkFactory;
import io.cloudconnectors.bigtable.standin.BigtableStandIn;
import io.cloudconnectors.core.contract.DamageProperties;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.sink.runtime.PipelineSinkFactory;
import java.util.List;
import java.util.Map;

class BigtableDamageTest extends DamageProperties<BigtableStandIn> {
  @Override
  protected BigtableStandIn startService() {
    return new BigtableStandIn();
  }

  @Override
  protected PipelineSinkFactory factory() {
    return new BigtableSinkFactory();
  }

  @Override
  protected List<Mode> modes() {
    return List.of(
        new Mode(""),
        new Mode("version_column = version"),
        new Mode("map_columns = [deep], null_mode = delete"),
        new Mode(
            "cell_mode = true",
            Tables.of(
                "cells",
                "fields { rowkey = string, family = string, qualifier = string, timestamp = bigint, value = string }"),
            id -> Tables.row(id, "cf", "q", 5000L, "1234567")));
  }

  @Override
  protected Map<String, Object> options(String table, Mode mode) {
    return Tables.with(service.connection(), "table = " + table + "\n" + mode.options());
  }

  @Override
  protected String damage(String table, Mode mode, String id, Damage damage) {
    RowCell cell =
        service.data().readRow(TableId.of(table), id).getCells().stream()
            .filter(each -> each.getValue().toStringUtf8().contains("1234567"))
            .findAny()
            .orElseThrow();
    boolean digit = damage == Damage.DIGIT;
    service
        .data()
        .mutateRow(
            RowMutation.create(TableId.of(table), id)
                .deleteCells(cell.getFamily(), cell.getQualifier())
                .setCell(
                    cell.getFamily(),
                    cell.getQualifier(),
                    cell.getTimestamp() - (digit ? 0 : 1000),
                    digit
                        ? ByteString.copyFromUtf8(
                            cell.getValue().toStringUtf8().replace("345", "346"))
                        : cell.getValue()));
    if (digit || mode.options().contains("version_column")) {
      return "different";
    }
    // A job that gives no versions has none to compare.
    return mode.options().contains("cell_mode") ? "missing" : "";
  }
}
