package io.cloudconnectors.core.sink;

import static io.cloudconnectors.core.contract.Tables.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.option.OptionBuilders;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.configuration.ReadonlyConfig;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyTemplateTest {
  private static final Option<String> OPTION = OptionBuilders.text("template", "");
  private static final Upstream UPSTREAM =
      Upstream.of(Tables.of("t", "fields { a = string, b = string, c = string, n = int }"));

  private static Function<SeaTunnelRow, String> renderer(String text) {
    return KeyTemplate.parse(
            JobOptions.of("test", List.of(OPTION), ReadonlyConfig.fromMap(Map.of())),
            OPTION,
            text,
            UPSTREAM,
            UPSTREAM.fields())
        .renderer(true);
  }

  @Test
  void valuesStayTextAndNumbersArePadded() {
    assertThat(renderer("{{U}}#{ A }#{n:04}").apply(row("{b}$1", "", "", 42)))
        .isEqualTo("{U}#{b}$1#0042");
  }

  @ParameterizedTest
  @CsvSource({
    "{n:2}, 100, has more than 2 digits",
    "{n:2}, -1, is negative",
    "{a}, 1, cannot be null",
    "{a:2}, 1, cannot pad",
    "{x}, 1, the fields of t",
    "a{n, 1, lone brace"
  })
  void whatCannotMakeAKeyIsExplained(String template, int number, String why) {
    assertThatThrownBy(() -> renderer(template).apply(row((String) null, "", "", number)))
        .hasMessageContaining(why);
  }

  @Property(seed = "1", tries = 500)
  void noTwoRowsThatAreAcceptedShareAKey(@ForAll Random random) {
    Supplier<String> text =
        () ->
            random
                .ints(random.nextInt(3), 0, 3)
                .mapToObj(i -> "#-x".substring(i, i + 1))
                .collect(Collectors.joining());
    Function<SeaTunnelRow, String> renderer =
        renderer(text.get() + "{a}" + text.get() + "{b}" + text.get() + "{c}" + text.get());
    Map<String, List<String>> accepted = new HashMap<>();
    for (int i = 0; i < 500; i++) {
      List<String> parts = List.of(text.get(), text.get(), text.get());
      try {
        assertThat(
                accepted.computeIfAbsent(
                    renderer.apply(row(parts.get(0), parts.get(1), parts.get(2), 0)), _ -> parts))
            .isEqualTo(parts);
      } catch (BadValueException refused) {
        assertThat(refused).hasMessageContaining("different rows could get the same row key");
      }
    }
    assertThat(accepted).isNotEmpty();
  }
}
