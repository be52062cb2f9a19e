package io.cloudconnectors.core.option;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.sink.Upstream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.configuration.Options;
import org.apache.seatunnel.api.configuration.ReadonlyConfig;
import org.apache.seatunnel.api.table.catalog.TablePath;
import org.junit.jupiter.api.Test;

class JobOptionsTest {
  private static final Option<String> NAME =
      Options.key("table_name").stringType().noDefaultValue();
  private static final Option<Integer> SIZE = Options.key("size").intType().defaultValue(5);
  private static final Option<TimeUnit> UNIT =
      Options.key("unit").enumType(TimeUnit.class).noDefaultValue();
  private static final Option<List<String>> KEYS = Options.key("keys").listType().noDefaultValue();

  private static JobOptions options(String block) {
    return JobOptions.of(
        "Test sink", List.of(NAME, SIZE, UNIT, KEYS), ReadonlyConfig.fromMap(Tables.hocon(block)));
  }

  @Test
  void optionsAreReadAsPeopleTypeThem() {
    JobOptions options =
        options(
            "TableName = \" orders \", SIZE = \" 7 \", unit = \"minutes \", keys = \"a, b\", unknown = 1");
    assertThat(options.get(NAME)).isEqualTo("orders");
    assertThat(options.verbatim(NAME)).isEqualTo(" orders ");
    assertThat(options.get(SIZE)).isEqualTo(7);
    assertThat(options.get(UNIT)).isEqualTo(TimeUnit.MINUTES);
    assertThat(options.get(KEYS)).containsExactly("a", "b");
    assertThat(options("table_name = 2024").get(NAME)).isEqualTo("2024");
  }

  @Test
  void aDottedKeyIsAMemberOfItsBlock() {
    Option<Map<String, String>> families = Options.key("families").mapType().noDefaultValue();
    ReadonlyConfig block =
        ReadonlyConfig.fromMap(
            Tables.hocon("families.name = info, families { \"a.b\" = cf }, families.age = stats"));
    assertThat(JobOptions.of("Test sink", List.of(families), block).get(families))
        .isEqualTo(Map.of("name", "info", "a.b", "cf", "age", "stats"));
  }

  @Test
  void anEntryInheritsWhatItDoesNotSet() {
    JobOptions entry = options("table_name = a, size = 1").overriddenBy(Map.of("Size", 2));
    assertThat(entry.get(NAME)).isEqualTo("a");
    assertThat(entry.get(SIZE)).isEqualTo(2);
  }

  @Test
  void aWrongValueIsRefusedByName() {
    assertThatThrownBy(() -> options("table_name = \" \"").get(NAME))
        .hasMessageContaining("Test sink: option table_name is required");
    assertThatThrownBy(() -> options("size = 2.5").get(SIZE))
        .hasMessageContainingAll("size", "fraction");
    assertThatThrownBy(() -> options("size = 0").atLeast(SIZE, 1))
        .hasMessageContaining("size must be at least 1, not 0");
    assertThatThrownBy(() -> options("unit = weeks").get(UNIT))
        .hasMessageContainingAll("unit", "DAYS", "weeks");
    assertThatThrownBy(() -> options("size = 1, Size = 2")).hasMessageContaining("are one option");
  }

  @Test
  void aSecretIsNeverShown() {
    assertThat(options("table_name = hunter2").secret(NAME)).hasToString("<secret>");
    assertThatThrownBy(() -> options("table_name = [hunter2]").secret(NAME))
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void placeholdersTakeTheUpstreamTablesTrueName() {
    Upstream upstream = Upstream.of(Tables.of("a.b.c.$1", "fields { id = int }"));
    assertThat(upstream.fillIn(options("table_name = \"copy_${table}${schema_name}\""), NAME))
        .isEqualTo("copy_a.b.c.$1");
    assertThat(TablePath.of(upstream.path().toString()).getTableName()).isEqualTo("a_b_c_$1");
    assertThatThrownBy(() -> upstream.fillIn(options("table_name = \"${tabel}\""), NAME))
        .hasMessageContaining("unknown placeholder ${tabel}");
  }
}
