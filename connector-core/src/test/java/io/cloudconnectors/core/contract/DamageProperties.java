package io.cloudconnectors.core.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.cloudconnectors.core.sink.runtime.PipelineSinkFactory;
import io.cloudconnectors.core.standin.StandIn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.type.BasicType;
import org.apache.seatunnel.api.table.type.SeaTunnelDataType;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;

/**
 * After any damage to a copy, verify finds exactly that, and repair mends it. The damage is done
 * with the vendor's client.
 */
public abstract class DamageProperties<S extends StandIn> {
  protected static final CatalogTable NESTED =
      Tables.of(
          "nested",
          "fields { id = string, version = bigint, deep = \"map<string, map<string, int>>\" }",
          "id");
  private static final Pattern FINDING =
      Pattern.compile("\"finding\":\"(\\w+)\",\"key\":.*?(key-\\d+)");
  private static final int ROWS = 40;

  protected S service;
  private int tables;

  /** One way to write a table, with the row that it has for each id. */
  public record Mode(String options, CatalogTable upstream, Function<String, SeaTunnelRow> row) {
    public Mode(String options) {
      this(options, NESTED, id -> Tables.row(id, 5000L, Map.of("a", Map.of("b", 1234567, "c", 1))));
    }

    @Override
    public String toString() {
      return options;
    }
  }

  /** What is done to one row. */
  public enum Damage {
    REMOVED,
    DIGIT,
    /** The row gets an older version than it had. */
    VERSION,
    EXTRA
  }

  protected abstract S startService();

  protected abstract PipelineSinkFactory factory();

  protected abstract List<Mode> modes();

  protected abstract Map<String, Object> options(String table, Mode mode);

  /**
   * Does damage of the kinds that {@link StandIn} cannot, and returns what verify is to find:
   * "missing", "different", "outranked", or "" for nothing.
   */
  protected abstract String damage(String table, Mode mode, String id, Damage damage);

  @BeforeProperty
  void start() {
    service = startService();
  }

  @AfterProperty
  void stop() {
    service.close();
  }

  @Provide
  Arbitrary<Map<Integer, Damage>> damages() {
    return Arbitraries.maps(
            Arbitraries.integers().between(0, ROWS - 1), Arbitraries.of(Damage.class))
        .ofMaxSize(8);
  }

  @Property(seed = "1", tries = 6, shrinking = ShrinkingMode.OFF)
  void verifyFindsExactlyTheDamageAndRepairMendsIt(@ForAll("damages") Map<Integer, Damage> damages)
      throws Exception {
    for (Mode mode : modes()) {
      String table = "damaged" + ++tables;
      List<SeaTunnelRow> rows =
          IntStream.range(0, ROWS).mapToObj(i -> mode.row().apply("key-" + i)).toList();
      SinkRun.write(factory(), options(table, mode), mode.upstream(), rows);
      Map<String, String> expected = new TreeMap<>();
      int extra = 0;
      for (Map.Entry<Integer, Damage> each : damages.entrySet()) {
        String id = "key-" + each.getKey();
        switch (each.getValue()) {
          case REMOVED -> {
            service.delete(table, List.of(id));
            expected.put(id, "missing");
          }
          case EXTRA ->
              SinkRun.write(
                  factory(),
                  options(table, mode),
                  mode.upstream(),
                  List.of(mode.row().apply("extra-" + extra++)));
          default -> {
            expected.put(id, damage(table, mode, id, each.getValue()));
            // A cell whose version has changed is missing, and another is there in its place.
            extra += expected.get(id).equals("missing") ? 1 : 0;
          }
        }
      }
      expected.values().removeIf(String::isEmpty);
      check(table, mode, rows, "verify", expected, extra);
      assertThat(check(table, mode, rows, "repair", expected, extra))
          .contains(
              "Wrote "
                  + expected.values().stream()
                      .filter(finding -> !finding.equals("outranked"))
                      .count()
                  + " row");
      expected.values().removeIf(finding -> !finding.equals("outranked"));
      check(table, mode, rows, "verify", expected, extra);
    }
  }

  private String check(
      String table,
      Mode mode,
      List<SeaTunnelRow> rows,
      String sinkMode,
      Map<String, String> expected,
      int extra)
      throws IOException {
    Path reports = Files.createTempDirectory(Path.of("target"), "reports");
    Map<String, Object> options =
        Tables.with(
            options(table, mode),
            "sink_mode = %s, recheck_after_ms = 0, report_path = \"%s\""
                .formatted(sinkMode, reports));
    String log =
        Log.of(() ->
            assertThat(
                    catchThrowable(() -> SinkRun.write(factory(), options, mode.upstream(), rows)))
                .matches(
                    failure ->
                        (failure != null)
                            == (sinkMode.equals("verify") && expected.size() + extra > 0),
                    "a failure exactly if verify finds something"));
    Map<String, String> found = new TreeMap<>();
    Letters.in(reports)
        .forEach(line ->
            FINDING
                .matcher(line)
                .results()
                .forEach(match -> found.put(match.group(2), match.group(1))));
    assertThat(found).as("%s under %s", sinkMode, mode).isEqualTo(expected);
    assertThat(log)
        .as("%s under %s", sinkMode, mode)
        .contains(
            ", " + Collections.frequency(expected.values(), "missing") + " missing",
            "; " + extra + " only in the table");
    return log;
  }

  @Provide
  Arbitrary<List<Values.Typed>> values() {
    return Values.typed().list().ofSize(12);
  }

  @Property(seed = "2", tries = 15, shrinking = ShrinkingMode.OFF)
  void anUndamagedCopyOfAnyTypesHasNoFinding(@ForAll("values") List<Values.Typed> values)
      throws Exception {
    SeaTunnelRowType type =
        new SeaTunnelRowType(
            IntStream.rangeClosed(0, values.size())
                .mapToObj(i -> i == 0 ? "id" : "f" + i)
                .toArray(String[]::new),
            Stream.concat(Stream.of(BasicType.STRING_TYPE), values.stream().map(Values.Typed::type))
                .toArray(SeaTunnelDataType<?>[]::new));
    Mode mode =
        new Mode(
            "",
            Tables.of("any", type, "id"),
            id ->
                Tables.row(
                    Stream.concat(Stream.of(id), values.stream().map(Values.Typed::value))
                        .toArray()));
    String table = "whole" + ++tables;
    List<SeaTunnelRow> rows = List.of(mode.row().apply("key-1"));
    SinkRun.write(factory(), options(table, mode), mode.upstream(), rows);
    assertThat(check(table, mode, rows, "verify", Map.of(), 0)).contains("Verified: of 1 row");
  }
}
