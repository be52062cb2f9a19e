package io.cloudconnectors.core.contract;

import static io.cloudconnectors.core.contract.Tables.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.sink.runtime.PipelineSinkFactory;
import io.cloudconnectors.core.source.runtime.PipelineSourceFactory;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.core.standin.StandIn;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.configuration.ReadonlyConfig;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.common.constants.JobMode;
import org.assertj.core.api.ThrowingConsumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.extension.TestWatcher;

/**
 * What a connector assumes of its service, as a short suite that needs nothing but an account. It
 * runs against the stand-in, or under {@code -Plive} against the service that the connector's
 * variable names. Each test is one assumption, and prints one line.
 */
@Tag("acceptance")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class Acceptance {
  /** The fields of a {@link LedgerRow}, each as its name and its type. */
  protected static final List<String> LEDGER =
      List.of("id string", "version bigint", "payload string");

  private static final List<String> TYPES =
      List.of(
          "id string",
          "a boolean",
          "b tinyint",
          "c smallint",
          "d int",
          "e bigint",
          "f float",
          "g double",
          "h decimal(38, 10)",
          "i string",
          "j bytes",
          "k date",
          "l time",
          "m timestamp",
          "n array<string>",
          "o map<string, int>");

  @RegisterExtension
  private final TestWatcher report =
      new TestWatcher() {
        @Override
        public void testSuccessful(ExtensionContext test) {
          print("held", test, "");
        }

        @Override
        public void testFailed(ExtensionContext test, Throwable cause) {
          print(
              "DID NOT HOLD",
              test,
              ": " + String.valueOf(cause.getMessage()).strip().replaceAll("\\s+", " "));
        }
      };

  private StandIn standIn;
  private Map<String, Object> connection;

  /** Each test has a name of its own, which no one else's table has. */
  protected String table;

  /** The variable that holds the connection's options, as they would stand in a job. */
  protected abstract String variable();

  protected abstract String cost();

  protected abstract StandIn startStandIn();

  protected abstract PipelineSinkFactory sink();

  protected abstract PipelineSourceFactory source();

  /** The sink's options for a table whose key is the field id. */
  protected abstract String sinkBlock();

  /** The source's options for rows of these fields. */
  protected abstract String sourceBlock(List<String> fields);

  /** Removes the table if it exists. */
  protected abstract void removeTable() throws Exception;

  private void print(String verdict, ExtensionContext test, String detail) {
    String words =
        test.getRequiredTestMethod()
            .getName()
            .replaceAll("(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z0-9])(?=[A-Z])", " ")
            .toLowerCase(Locale.ROOT);
    System.out.println(
        sink().factoryIdentifier()
            + " "
            + verdict
            + ": "
            + words
            + detail.substring(0, Math.min(400, detail.length())));
  }

  @BeforeAll
  void connect() {
    if (Boolean.getBoolean("live")) {
      connection =
          Tables.hocon(
              Prerequisite.require(
                  Optional.ofNullable(System.getenv(variable())),
                  "set " + variable() + " as docs/testing.md says"));
      System.out.println(sink().factoryIdentifier() + " cost: " + cost());
    } else {
      standIn = startStandIn();
      connection = standIn.connection();
    }
  }

  @AfterAll
  void disconnect() {
    if (standIn != null) {
      standIn.close();
    }
  }

  @BeforeEach
  void nameTheTable() {
    table = "acceptance_" + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
  }

  @AfterEach
  void cleanUp() throws Exception {
    removeTable();
    if (standIn != null) {
      assertThat(standIn.tables()).isEmpty();
    }
  }

  /** The connection, for calls that go round the connector's own checks. */
  protected JobOptions connection(List<Option<?>> declared) {
    return JobOptions.of("acceptance", declared, ReadonlyConfig.fromMap(connection));
  }

  protected static RetryPolicy retries() {
    return RetryPolicy.within(120_000, "the suite's timeout");
  }

  /** A schema block's content. The function gives each field's name in it. */
  protected static String columns(List<String> fields, UnaryOperator<String> naming) {
    return fields.stream()
        .map(field -> field.split(" ", 2))
        .map(
            field -> "{ name = \"%s\", type = \"%s\" }".formatted(naming.apply(field[0]), field[1]))
        .collect(Collectors.joining(", ", "columns = [", "]"));
  }

  protected void write(String block, List<String> fields, List<SeaTunnelRow> rows)
      throws Exception {
    SinkRun.write(
        sink(),
        Tables.with(Tables.with(connection, sinkBlock()), block),
        Tables.of("upstream", columns(fields, name -> name)),
        rows);
  }

  protected void write(String block, List<LedgerRow> rows) throws Exception {
    write(block, LEDGER, rows.stream().map(each -> row(RowKind.INSERT, each)).toList());
  }

  private Map<String, Object> sourceOptions(String block, List<String> fields) {
    return Tables.with(Tables.with(connection, sourceBlock(fields)), block);
  }

  protected List<SeaTunnelRow> read(String block, List<String> fields) throws Exception {
    return SourceRun.read(source(), sourceOptions(block, fields), 2);
  }

  protected List<LedgerRow> read(String block) throws Exception {
    return read(block, LEDGER).stream().map(Tables::ledgerRow).toList();
  }

  protected SourceRun stream(String block, SourceRun.State state) throws Exception {
    return new SourceRun(
        SourceRun.build(source(), sourceOptions(block, LEDGER), JobMode.STREAMING), 1, state);
  }

  /** Whether the service is the real one. */
  protected boolean isLive() {
    return standIn == null;
  }

  @Test
  void everyTypeComesBackAsItWasWritten() throws Exception {
    Object[] nulls = new Object[TYPES.size()];
    nulls[0] = "nulls";
    List<SeaTunnelRow> rows =
        List.of(
            row(
                "values",
                true,
                Byte.MIN_VALUE,
                Short.MAX_VALUE,
                Integer.MIN_VALUE,
                Long.MAX_VALUE,
                0.1f,
                -1.0e-100,
                new BigDecimal("1234567890123456789012345678.0123456789"),
                "é漢😀\"\n",
                new byte[] {0, -1},
                LocalDate.of(2024, 2, 29),
                LocalTime.of(3, 4),
                LocalDateTime.of(2024, 2, 29, 3, 4, 5, 123_456_000),
                new String[] {"b", "a", "b"},
                Map.of("k", 1)),
            row(nulls));

    write("", TYPES, rows);

    assertThat(read("", TYPES).stream().map(Values::comparable))
        .containsExactlyInAnyOrderElementsOf(rows.stream().map(Values::comparable).toList());
  }

  @Test
  void aChangelogLeavesEachKeysLastRow() throws Exception {
    write(
        "",
        LEDGER,
        List.of(
            row("a", 1L, "x"),
            row("b", 1L, "x"),
            row(RowKind.UPDATE_BEFORE, "a", 1L, "x"),
            row(RowKind.UPDATE_AFTER, "a", 2L, null),
            row(RowKind.DELETE, "b", 1L, "x"),
            row("c", 1L, "x"),
            row(RowKind.DELETE, "c", 1L, "x"),
            row("c", 2L, "y")));

    Map<Object, LedgerRow> last = new HashMap<>();
    for (SeaTunnelRow change : read("", LEDGER)) {
      last.compute(
          change.getField(0),
          (_, _) -> change.getRowKind() == RowKind.DELETE ? null : Tables.ledgerRow(change));
    }
    assertThat(last.values())
        .containsExactlyInAnyOrder(new LedgerRow("a", 2, null), new LedgerRow("c", 2, "y"));
  }

  @Test
  void manyPagesGiveEachRowOnce() throws Exception {
    List<LedgerRow> rows =
        IntStream.range(0, 3_000)
            .mapToObj(i -> new LedgerRow("key-" + i, i, "x".repeat(900)))
            .toList();

    write("", rows);

    assertThat(read("").stream().sorted(Comparator.comparing(LedgerRow::version)).toList())
        .isEqualTo(rows);
  }

  @Test
  void aTableWithRowsIsRefusedOrReplacedAsTheSaveModesSay() throws Exception {
    List<LedgerRow> rows = Tables.ledgerRows(2);
    assertThatThrownBy(() -> write("schema_save_mode = ERROR_WHEN_SCHEMA_NOT_EXIST", rows))
        .hasMessageContaining("does not exist");
    write("", List.of());
    write("data_save_mode = ERROR_WHEN_DATA_EXISTS", rows.subList(0, 1));
    assertThatThrownBy(() -> write("data_save_mode = ERROR_WHEN_DATA_EXISTS", rows))
        .hasMessageContaining("has rows");

    write("schema_save_mode = RECREATE_SCHEMA, data_save_mode = DROP_DATA", rows.subList(1, 2));

    assertThat(read("")).isEqualTo(rows.subList(1, 2));
  }

  /** For a service that can empty a table. */
  protected void assertDropDataEmptiesTheTable() throws Exception {
    write("", Tables.ledgerRows(30));

    write("data_save_mode = DROP_DATA", Tables.ledgerRows(1));

    assertThat(read("")).isEqualTo(Tables.ledgerRows(1));
  }

  /**
   * The service itself must take the limit, and refuse one more in a way that the connector knows
   * to be final.
   */
  protected static void assertLimit(int limit, ThrowingConsumer<Integer> call) {
    call.accept(limit);
    assertThatThrownBy(() -> call.acceptThrows(limit + 1))
        .as("one more than %d", limit)
        .isInstanceOfSatisfying(
            ServiceFailure.class,
            failure -> assertThat(failure.mayPass()).as(failure.getMessage()).isFalse());
  }
}
