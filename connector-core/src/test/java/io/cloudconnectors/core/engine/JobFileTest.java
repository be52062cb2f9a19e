package io.cloudconnectors.core.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.apache.seatunnel.shade.com.typesafe.config.ConfigFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JobFileTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "sink { Jdbc { url = ${URL} } } | true",
        "transform {}, sink { jdbc { a = 1 } } | true",
        "transform { Sql { a = 1 } }, sink { Jdbc { a = 1 } } | false",
        "sink { Jdbc { a = 1 }, Console { a = 1 } } | false"
      })
  void rowsGoStraightToASinkIfNothingElseSeesThem(String job, boolean straight) {
    assertThat(JobFile.goesStraightTo(ConfigFactory.parseString(job), "Jdbc")).isEqualTo(straight);
  }

  private static Optional<String> changelogIn(String source) {
    return JobFile.changelogSource(
        ConfigFactory.parseString(
            "source { LocalFile { path = ${NOT_SET} }\n"
                + source
                + "}\nsink { Kafka { format = canal_json } }"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "MySQL-CDC { port = 1 }",
        "Kafka { format = DEBEZIUM_JSON }",
        "Kafka { table_list = [{ format = canal_json }] }",
        "FakeSource { rows = [{ kind = DELETE }] }"
      })
  void aSourceOfDeletesIsFound(String source) {
    assertThat(changelogIn(source)).contains(source.split(" ")[0]);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Kafka { format = json }",
        "Kafka { format = ${FORMAT} }",
        "FakeSource { rows = [{ kind = INSERT }] }"
      })
  void otherSourcesPass(String source) {
    assertThat(changelogIn(source)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "debezium { include.schema.changes = true } | true",
        "schema-changes.enabled = \"true\" | true",
        "schema-changes.enabled = false | false",
        "table = t | false"
      })
  void aSourceAnnouncesSchemaChangesOnlyIfItIsAskedTo(String option, boolean announces) {
    assertThat(
            JobFile.announcesSchemaChanges(
                ConfigFactory.parseString("source { MySQL-CDC { " + option + " } }")))
        .isEqualTo(announces);
  }
}
