package io.cloudconnectors.core.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.value.Utf8;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ExportTest {
  @Test
  void aPlainNameKeepsItsPlace() {
    assertThat(
            Export.plain(
                List.of("Name", "name", "name_2", "cf:name", "user-agent", "2fa", "", "姓名")))
        .containsExactly("name_3", "name", "name_2", "cf_name", "user_agent", "_2fa", "_", "姓名");
  }

  @Property(seed = "1", tries = 300)
  void plainNamesAreDistinctAndShort(@ForAll Random random) {
    List<String> stored =
        Stream.generate(() ->
                random
                    .ints(random.nextInt(4), 0, 7)
                    .mapToObj(i -> List.of("a", "A", "_", "-", "2", "😀", "漢".repeat(30)).get(i))
                    .collect(Collectors.joining()))
            .limit(60)
            .distinct()
            .toList();

    assertThat(Export.plain(stored))
        .hasSameSizeAs(stored)
        .doesNotHaveDuplicates()
        .allMatch(name -> name.matches("[a-z_漢][a-z0-9_漢]*") && Utf8.length(name) <= 63);
  }
}
