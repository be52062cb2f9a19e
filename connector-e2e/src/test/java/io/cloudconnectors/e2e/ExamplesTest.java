package io.cloudconnectors.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.standin.StandIn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ExamplesTest {
  private static final int ROWS = 30;

  /** In the order of their names, since a later one may read what an earlier one wrote. */
  @Test
  @Tag("all-engines")
  void everyExampleRunsUnedited() throws Exception {
    Home home = Lab.home(Engine.ZETA_2_3_8);
    home.run(SampleTables.job(Lab.SERVICES, ROWS)).orThrow();

    List<Path> examples = new ArrayList<>(Project.list(Project.EXAMPLES, "*.conf"));
    examples.add(0, Files.writeString(home.path().resolve("readme.conf"), jobIn("README.md")));
    for (Path example : examples) {
      Outcome outcome = home.run(example, Lab.SERVICES.environment()).orThrow();
      assertThat(outcome.log())
          .as("%s", example)
          .containsPattern("Total Write Count\\s*:\\s*[1-9]")
          .doesNotContain("has no option");
    }

    for (Service service : Service.values()) {
      assertThat(Lab.SERVICES.get(service).dump(service.demo().table())).hasSize(ROWS);
    }
    StandIn dynamoDb = Lab.SERVICES.get(Service.DYNAMODB);
    assertThat(dynamoDb.dump("every_type_copy"))
        .containsExactlyInAnyOrderElementsOf(dynamoDb.dump("every_type"));
    assertThat(dynamoDb.dump("every_type_extract")).hasSize(ROWS);
    assertThat(dynamoDb.dump("profiles_extract")).hasSize(ROWS);
    assertThat(dynamoDb.dump("from_datahub"))
        .hasSize(ROWS)
        .anySatisfy(item ->
            assertThat(item.get("cf"))
                .contains("1234567890123456789012345678.0123456789", "03:04:05.123456"));
    assertThat(dynamoDb.dump("every_type_queried")).hasSize(1);
    assertThat(dynamoDb.dump("every_type_filtered")).hasSize(5);
    assertThat(dynamoDb.dump("profiles_exact"))
        .containsExactlyInAnyOrderElementsOf(dynamoDb.dump("profiles"));
    assertThat(dynamoDb.dump("profiles_restored"))
        .containsExactlyInAnyOrderElementsOf(dynamoDb.dump("profiles"));
    assertThat(dynamoDb.dump("profiles_merged"))
        .hasSize(ROWS)
        .allSatisfy(item -> assertThat(item).containsKeys("c_int", "tags"))
        .allSatisfy(item -> assertThat(item.get("tags")).contains("SS="));
    assertThat(dynamoDb.dump("every_type_small")).hasSize(ROWS / 3);
    assertThat(deadLetters(home))
        .hasSize(2 * ROWS / 3)
        .allMatch(letter -> letter.contains("out of range for SMALLINT"));
    StandIn bigtable = Lab.SERVICES.get(Service.BIGTABLE);
    assertThat(bigtable.dump("first_copy")).hasSize(ROWS);
    assertThat(bigtable.dump("every_type_exact")).isEqualTo(bigtable.dump("every_type"));
    assertThat(bigtable.dump("every_type_chosen"))
        .hasSize(9)
        .allSatisfy(row -> assertThat(row.get("cf:version")).matches("\\d+"))
        .allSatisfy(row -> assertThat(row).containsKey("original:version"));
    assertThat(bigtable.dump("every_type_range"))
        .hasSize(10)
        .allSatisfy(row ->
            assertThat(row)
                .containsAnyOf(
                    Map.entry("cf:c_array", "[1,-2]"),
                    Map.entry("cf:c_array", "[]"),
                    Map.entry("cf:", "")));
  }

  @Test
  void bothReadmesShowTheSameJob() throws IOException {
    assertThat(jobIn("README.zh.md")).isEqualTo(jobIn("README.md"));
  }

  private static String jobIn(String page) throws IOException {
    return Files.readString(Project.ROOT.resolve(page)).split("```hocon", 2)[1].split("```", 2)[0];
  }

  private static List<String> deadLetters(Home home) throws IOException {
    List<String> letters = new ArrayList<>();
    for (Path run : Project.list(home.path(), "run-*")) {
      for (Path file : Project.list(run.resolve("dead-letters"), "*.jsonl")) {
        letters.addAll(Files.readAllLines(file));
      }
    }
    return letters;
  }
}
