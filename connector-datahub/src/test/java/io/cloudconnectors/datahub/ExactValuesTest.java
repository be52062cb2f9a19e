package io.cloudconnectors.datahub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.core.contract.Tables;
import java.time.LocalDateTime;
import java.util.List;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.common.constants.JobMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Values that could change their meaning or spelling on their way. The tests' zone is not UTC. */
class ExactValuesTest extends DataHubTest {
  private static final SeaTunnelRow NOON = Tables.row(LocalDateTime.of(1970, 1, 1, 12, 0));

  @Test
  void aTimestampFromAnotherConnectorNeedsAZoneOnlyWhereItBecomesAnInstant() throws Exception {
    String topic = newTopic("at TIMESTAMP");
    for (String options :
        List.of("", "schema_save_mode = RECREATE_SCHEMA, data_save_mode = DROP_DATA")) {
      assertThatThrownBy(() -> write(topic, options, "at = timestamp", NOON))
          .hasMessageContainingAll("field at", "Asia/Kathmandu", "set time_zone");
    }
    assertThat(service.mock().calls("DeleteTopic")).isZero();

    write(topic, "time_zone = America/New_York", "at = timestamp", NOON);
    assertThat(read(topic, "").getFirst().getField(0))
        .isEqualTo(LocalDateTime.of(1970, 1, 1, 17, 0));

    String text = newTopic("at STRING");
    write(text, "", "at = timestamp", NOON);
    assertThat(read(text, "").getFirst().getField(0)).isEqualTo("1970-01-01T12:00");
  }

  @Test
  void oneFromOurSourceNeedsItOnlyIfTheSourceHasAZone() throws Exception {
    String topic = newTopic("at TIMESTAMP");
    open(topic, "", build(topic, "", JobMode.BATCH).getProducedCatalogTables().getFirst()).close();

    CatalogTable local =
        build(topic, "time_zone = Asia/Shanghai", JobMode.BATCH)
            .getProducedCatalogTables()
            .getFirst();
    assertThatThrownBy(() -> open(topic, "", local))
        .hasMessageContaining("its source has a time_zone");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "schema { fields { n = \"decimal(10, 4)\" } }"})
  void aDecimalKeepsTheDigitsThatWereStored(String options) throws Exception {
    String topic = newTopic("n DECIMAL");
    List<String> stored = List.of("3", "3.50", "0", "-0.0001", "1000");
    stored.forEach(digits -> put(topic, digits));

    assertThat(read(topic, options))
        .extracting(row -> row.getField(0).toString())
        .isEqualTo(stored);
  }
}
