package io.cloudconnectors.datahub;

import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.contract.SinkRun;
import io.cloudconnectors.core.contract.SourceRun;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.contract.Values;
import io.cloudconnectors.datahub.sink.DataHubSinkFactory;
import io.cloudconnectors.datahub.source.DataHubSourceFactory;
import io.cloudconnectors.datahub.standin.DataHubStandIn;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/** From the sink through the mock to the source. */
class RoundTripTest {
  private static final String SCHEMA =
      """
      fields {
        a = boolean, b = tinyint, c = smallint, d = int, e = bigint, f = float, g = double
        h = "decimal(38, 10)", i = string, j = bytes, k = date, l = time, m = timestamp
        n = "array<string>", o = "map<int, date>", p { q = bytes, r = double }
      }
      """;
  private static final CatalogTable UPSTREAM = Tables.of("t", SCHEMA);
  private static final int BIGINT = 4;
  private static final int TIMESTAMP = 12;

  private static DataHubStandIn service;

  @BeforeContainer
  static void start() {
    service = new DataHubStandIn();
  }

  @AfterContainer
  static void stop() {
    service.close();
  }

  /** All that DataHub can hold. */
  @Provide
  Arbitrary<List<SeaTunnelRow>> rows() {
    return Values.of(UPSTREAM.getSeaTunnelRowType())
        .filter(Objects::nonNull)
        .map(SeaTunnelRow.class::cast)
        .filter(row -> !Objects.equals(row.getField(BIGINT), Long.MIN_VALUE))
        .map(RoundTripTest::withATimestampInRange)
        .list()
        .ofSize(12)
        .withoutEdgeCases();
  }

  private static SeaTunnelRow withATimestampInRange(SeaTunnelRow row) {
    if (row.getField(TIMESTAMP) instanceof LocalDateTime time) {
      int year = 1 + Math.floorMod(time.getYear(), 9_998);
      row.setField(TIMESTAMP, time.withYear(year).truncatedTo(ChronoUnit.MICROS));
    }
    return row;
  }

  @Property(tries = 20, seed = "1")
  void everyTypeAndKindComesBack(@ForAll("rows") List<SeaTunnelRow> rows, @ForAll boolean blob)
      throws Exception {
    String topic = "topic_" + service.tables().size();
    if (blob) {
      service.createTopic(topic, 1);
    }
    for (int i = 0; i < rows.size(); i++) {
      rows.get(i).setRowKind(RowKind.values()[i % 4]);
    }
    Map<String, Object> options = Tables.with(service.sourceOptions(topic), "time_zone = -7");

    SinkRun.write(
        new DataHubSinkFactory(),
        Tables.with(options, "shard_count = 1, max_in_flight_requests = 1"),
        UPSTREAM,
        rows);
    List<SeaTunnelRow> read =
        SourceRun.read(
            new DataHubSourceFactory(), Tables.with(options, "schema { " + SCHEMA + " }"), 1);

    assertThat(Values.comparable(read.toArray())).isEqualTo(Values.comparable(rows.toArray()));
    assertThat(read.stream().map(SeaTunnelRow::getRowKind))
        .containsExactlyElementsOf(rows.stream().map(SeaTunnelRow::getRowKind).toList());
  }
}
