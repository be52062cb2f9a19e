package io.cloudconnectors.core.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.option.JobOptions;
import java.util.Objects;
import org.apache.seatunnel.api.configuration.ReadonlyConfig;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.junit.jupiter.api.Test;

class ValueLimitsTest {
  @Test
  void timesGetAScaleAndLongValuesALengthUnlessTheyAreKeysOrTheJobSaysOtherwise() {
    CatalogTable table =
        Schemas.declared(
            "test",
            JobOptions.of(
                "test",
                SourceOptions.ALL,
                ReadonlyConfig.fromMap(
                    Tables.hocon(
                        """
                        schema {
                          table = t
                          primaryKey { name = key, columnNames = [id] }
                          columns = [
                            { name = id, type = string }, { name = at, type = timestamp }, { name = opens, type = time }, { name = body, type = bytes }
                            { name = code, type = string, columnLength = 8 }, { name = day, type = timestamp, columnScale = 3 }
                          ]
                        }
                        """))),
            "t");

    assertThat(new ValueLimits(1000, 6).appliedTo(table).getTableSchema().getColumns())
        .extracting(column ->
            Objects.requireNonNullElse(column.getColumnLength(), 0L)
                + ","
                + Objects.requireNonNullElse(column.getScale(), 0))
        .containsExactly("0,0", "0,6", "0,9", "1000,0", "8,0", "0,3");
  }
}
