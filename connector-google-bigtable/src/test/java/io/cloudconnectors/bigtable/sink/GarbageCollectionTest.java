package io.cloudconnectors.bigtable.sink;

import static com.google.cloud.bigtable.admin.v2.models.GCRules.GCRULES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.bigtable.admin.v2.GcRule;
import com.google.cloud.bigtable.admin.v2.models.GCRules;
import io.cloudconnectors.bigtable.BigtableTest;
import io.cloudconnectors.bigtable.source.BigtableSourceFactory;
import io.cloudconnectors.core.contract.SinkRun;
import io.cloudconnectors.core.contract.SourceRun;
import io.cloudconnectors.core.contract.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.common.constants.JobMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which versions the sink's families keep, and versions that a family would not. */
class GarbageCollectionTest extends BigtableTest {
  private static final CatalogTable UPSTREAM = upstream("id string", "v bigint", "x string");
  private static final GCRules.GCRule MONTH = GCRULES.maxAge(30, TimeUnit.DAYS);
  private static final GCRules.GCRule THREE = GCRULES.maxVersions(3);

  private GcRule ruleAfter(String options) throws Exception {
    table = newName();
    write(options, UPSTREAM);
    return service.gcRules(table).get("cf").toProto();
  }

  @Test
  void aNewFamilyKeepsOneVersionUnlessTheJobGivesVersionsOrARule() throws Exception {
    assertThat(ruleAfter("")).isEqualTo(GCRULES.maxVersions(1).toProto());
    assertThat(ruleAfter("version_column = v")).isEqualTo(GcRule.getDefaultInstance());
    assertThat(ruleAfter("gc_rule = Never")).isEqualTo(GcRule.getDefaultInstance());
    assertThat(ruleAfter("gc_rule = \" MaxAge = 720h  OR maxversions=3\""))
        .isEqualTo(GCRULES.union().rule(MONTH).rule(THREE).toProto());
    assertThat(ruleAfter("gc_rule = \"maxage=30d and maxversions=3\""))
        .isEqualTo(GCRULES.intersection().rule(MONTH).rule(THREE).toProto());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "maxversions=0",
        "maxage=30",
        "3",
        "maxage=1d or maxversions=1 and maxversions=2",
        "maxage=1d or"
      })
  void aRuleThatIsNotClearIsRefused(String rule) {
    assertThatThrownBy(() -> ruleAfter("gc_rule = \"" + rule + "\""))
        .hasMessageContaining("option gc_rule takes never");
  }

  @Test
  void anAddedFamilyKeepsOneVersionAndARecreatedOneItsRule() throws Exception {
    service.createTable(table, Map.of("cf", THREE));
    write("column_family { x = added }", UPSTREAM);
    write(
        "column_family { x = added }, schema_save_mode = RECREATE_SCHEMA, data_save_mode = DROP_DATA",
        UPSTREAM);
    assertThat(service.gcRules(table))
        .isEqualTo(Map.of("cf", THREE, "added", GCRULES.maxVersions(1)));
  }

  @Test
  void anExactCopyHasItsOriginsFamiliesAndRules() throws Exception {
    service.createTable(table, Map.of("cf", THREE, "empty", MONTH, "all", GCRULES.defaultRule()));
    Map<String, GCRules.GCRule> rules = service.gcRules(table);
    CatalogTable cells =
        SourceRun.build(new BigtableSourceFactory(), options("cell_mode = true"), JobMode.BATCH)
            .getProducedCatalogTables()
            .getFirst();
    table = newName();

    SinkRun.write(new BigtableSinkFactory(), options("cell_mode = true"), cells, List.of());

    assertThat(service.gcRules(table)).isEqualTo(rules);
  }

  @ParameterizedTest
  @CsvSource({"seconds, 1735689600", "milliseconds, 1735689600000"})
  void aVersionInAnotherUnitIsABadRowUnlessTheJobNamesTheUnit(String unit, long version)
      throws Exception {
    assertThatThrownBy(() -> write("version_column = v", UPSTREAM, Tables.row("a", version, "x")))
        .hasMessageContainingAll("key a, field v", "set version_unit");

    write("version_column = v, version_unit = " + unit, UPSTREAM, Tables.row("a", version, "x"));
    assertThat(versions()).containsExactly("a cf:x@1735689600000000=x");
  }

  @Test
  void aVersionMayBeInNanoseconds() throws Exception {
    write(
        "version_column = v, version_unit = nanoseconds",
        UPSTREAM,
        Tables.row("a", 1735689600000000000L, "x"));
    assertThat(versions()).containsExactly("a cf:x@1735689600000000=x");
  }

  @Test
  void aVersionPastItsFamilysMaxAgeIsABadRow() throws Exception {
    service.createTable(
        table,
        Map.of(
            "cf",
            GCRULES.union().rule(MONTH).rule(THREE),
            "kept",
            GCRULES.intersection().rule(MONTH).rule(THREE)));
    long old = Instant.now().minus(Duration.ofDays(31)).toEpochMilli() * 1000;

    assertThatThrownBy(() -> write("version_column = v", UPSTREAM, Tables.row("a", old, "x")))
        .hasMessageContainingAll("key a, field v", "max age of the family cf");

    write(
        "version_column = v",
        UPSTREAM,
        Tables.row("b", old + TimeUnit.DAYS.toMicros(2), "x"),
        Tables.row(RowKind.DELETE, "c", old, null));
    write("version_column = v, column_family { x = kept }", UPSTREAM, Tables.row("a", old, "x"));
    assertThat(cells()).containsExactly("a kept:x=x", "b cf:x=x");
  }

  @Test
  void soIsACellUnlessItsOriginHasTheSameRule() throws Exception {
    service.createTable(table, Map.of("cf", MONTH));
    CatalogTable copied =
        SourceRun.build(new BigtableSourceFactory(), options("cell_mode = true"), JobMode.BATCH)
            .getProducedCatalogTables()
            .getFirst();
    CatalogTable fromFile = Tables.of("file", copied.getSeaTunnelRowType());
    List<SeaTunnelRow> old =
        List.of(Tables.row(new byte[] {1}, "cf", new byte[0], 1000L, new byte[0]));

    assertThatThrownBy(() ->
            SinkRun.write(new BigtableSinkFactory(), options("cell_mode = true"), fromFile, old))
        .hasMessageContaining("max age of the family cf");
    assertThat(service.traffic().calls()).isZero();

    SinkRun.write(new BigtableSinkFactory(), options("cell_mode = true"), copied, old);
    assertThat(service.traffic().calls()).isOne();
  }
}
