package io.cloudconnectors.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.core.standin.StandIn;
import io.cloudconnectors.e2e.Job.Block;
import io.cloudconnectors.testkit.RecordedRow;
import io.cloudconnectors.testkit.Recording;
import io.cloudconnectors.testkit.Rows;
import io.cloudconnectors.testkit.Shape;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

@ExtendWith(Lab.class)
class DynamoDbSourceJobsTest {
  private static final StandIn DYNAMODB = Lab.SERVICES.get(Service.DYNAMODB);
  private static final Path MIRROR = Project.EXAMPLES.resolve("streaming/dynamodb-mirror.conf");
  private static final int KEYS = 50;

  private static Block table(String name) {
    return new Block(DYNAMODB.plugin(), DYNAMODB.connection()).with("table", name);
  }

  @Test
  void theMirrorExampleFollowsItsTableThroughReshards() throws Exception {
    mirror(Engine.ZETA_2_3_8, MIRROR, "orders", () -> null);
  }

  @Tag("all-engines")
  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = "SPARK.*")
  void aMirrorFollowsDeletesToo(Engine engine) throws Exception {
    String name = Lab.newTable("orders");
    Path job = Project.scratch("mirror").resolve("job.conf");
    Files.writeString(job, Files.readString(MIRROR).replace("orders", name));
    Block changelog =
        Block.generator(new Rows(Shape.LEDGER, 3 * KEYS, KEYS)).with("changelog", true);

    mirror(
        engine,
        job,
        name,
        () -> Lab.home(Engine.ZETA_2_3_8).run(new Job().flow(changelog, table(name))).orThrow());

    assertThat(DYNAMODB.ledger(name + "_mirror")).hasSize(KEYS * 4 / 5);
  }

  private static void mirror(Engine engine, Path job, String table, Callable<?> lastChanges)
      throws Exception {
    DYNAMODB.createLedger(table);
    DYNAMODB.createLedger(table + "_mirror");
    write(table, KEYS, -3);
    DYNAMODB.enableStream(table);
    Jvm jvm =
        Lab.home(engine).jvm(job).flags(Jvm.QUICK_START).environment(Lab.SERVICES.environment());
    try (Running running = jvm.start()) {
      awaitMirror(table, running);
      write(table, KEYS / 2, -2);
      DYNAMODB.reshard(table, 1);
      write(table, KEYS / 3, -1);
      lastChanges.call();
      awaitMirror(table, running);
    }
  }

  private static void write(String table, int keys, int version) {
    DYNAMODB.load(
        table,
        IntStream.range(0, keys)
            .mapToObj(key -> new LedgerRow(Rows.id(key), version, "x"))
            .toList());
  }

  private static void awaitMirror(String table, Running running) {
    Lab.eventually(
        running,
        () ->
            assertThat(DYNAMODB.ledger(table + "_mirror"))
                .containsExactlyInAnyOrderElementsOf(DYNAMODB.ledger(table)));
  }

  @Tag("all-engines")
  @ParameterizedTest
  @MethodSource(Lab.ENGINES)
  void theLoggedSchemaCanBePastedIntoTheJob(Engine engine) throws Exception {
    String name = Lab.newTable("unknown");
    Lab.home(Engine.ZETA_2_3_8)
        .run(new Job().flow(Block.generator(new Rows(Shape.NESTED, 40)), table(name)))
        .orThrow();
    Recording inferred = Lab.newRecording();
    Recording declared = Lab.newRecording();

    String log =
        Lab.home(engine).run(new Job().flow(table(name), Block.recorder(inferred))).orThrow().log();
    Matcher line = Pattern.compile("add this to the job: (schema = .*)").matcher(log);
    assertThat(line.find()).isTrue();
    String job =
        new Job()
            .flow(table(name).with("paste", "here"), Block.recorder(declared))
            .text()
            .replace("\"paste\":\"here\"", line.group(1));
    Path file = Files.writeString(Project.scratch("pasted").resolve("job.conf"), job);
    assertThat(Lab.home(engine).run(file, Map.of()).orThrow().log()).doesNotContain("Inferred");

    assertThat(declared.rows().stream().map(RecordedRow::values))
        .hasSize(40)
        .containsExactlyInAnyOrderElementsOf(
            inferred.rows().stream().map(RecordedRow::values).toList());
  }
}
