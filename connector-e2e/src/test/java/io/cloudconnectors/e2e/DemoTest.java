package io.cloudconnectors.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.contract.Prerequisite;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The examples that have MySQL or files at one end, as the demo runs them. */
class DemoTest {
  @Test
  @Tag("all-engines")
  @Timeout(value = 15, unit = TimeUnit.MINUTES)
  void theExamplesWithMySqlAndFilesRunUnedited() throws Exception {
    Path mysqld = Prerequisite.require(MySql.find(), MySql.HOW_TO_INSTALL);
    Home home = Home.withDatabases();
    try (LocalServices services = new LocalServices();
        LiveSamples samples = new LiveSamples(services, Optional.of(mysqld))) {
      Demo demo = new Demo(home, services, samples);
      int changes = 0;
      for (Service service : Service.values()) {
        demo.run(
            Project.EXAMPLES.resolve(
                "streaming/mysql-to-" + service.name().toLowerCase(Locale.ROOT) + ".conf"));
        String added = "note_" + ++changes;
        List<Map<String, String>> rows = services.get(service).dump("purchases");

        // A topic has a record for the delete, and two for the update.
        assertThat(rows).hasSize(LiveSamples.ROWS - changes + (service == Service.DATAHUB ? 4 : 0));
        assertThat(rows)
            .anySatisfy(row ->
                assertThat(row.getOrDefault(added, row.get("cf:" + added))).contains("changed"));
      }

      demo.run(Project.EXAMPLES.resolve("streaming/bigtable-mirror.conf"));
      assertThat(services.get(Service.BIGTABLE).dump("devices_mirror"))
          .hasSize(LiveSamples.ROWS - changes - 1)
          .isEqualTo(services.get(Service.BIGTABLE).dump("devices"));
      demo.run(Project.EXAMPLES.resolve("files/csv-to-dynamodb.conf"));
      assertThat(services.get(Service.DYNAMODB).dump("customers"))
          .hasSize(LiveSamples.ROWS)
          .anySatisfy(item -> assertThat(item.get("PK")).contains("CUSTOMER#000007"));

      home.run(SampleTables.job(services, 30)).orThrow();
      demo.run(Project.EXAMPLES.resolve("files/dynamodb-to-parquet.conf"));
      assertThat(
              Project.list(
                  Path.of(samples.environment().get("DATA_FOLDER"), "profiles"), "*.parquet"))
          .isNotEmpty();
    }
  }
}
