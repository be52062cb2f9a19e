package io.cloudconnectors.dist;

import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.engine.Engine;
import io.cloudconnectors.core.engine.EngineFeatures;
import io.cloudconnectors.core.engine.ZetaTasks;
import io.cloudconnectors.e2e.Home;
import io.cloudconnectors.e2e.Job;
import io.cloudconnectors.e2e.Job.Block;
import io.cloudconnectors.e2e.Outcome;
import io.cloudconnectors.e2e.Plugin;
import io.cloudconnectors.e2e.Project;
import io.cloudconnectors.testkit.Recording;
import io.cloudconnectors.testkit.Rows;
import io.cloudconnectors.testkit.Shape;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.seatunnel.api.sink.multitablesink.MultiTableSink;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What core finds out about an engine, held against the engines themselves. */
class EngineProbesTest {
  private static URLClassLoader loader(String engine, URL... more) throws IOException {
    Path e2e = Project.ROOT.resolve("connector-e2e");
    List<Path> jars =
        new ArrayList<>(
            Project.list(e2e.resolve("target/engines/" + engine + "/starter"), "*.jar"));
    if (engine.startsWith("flink")) {
      Stream.of(
              Files.readString(e2e.resolve("flink/target/classpath.txt"))
                  .strip()
                  .split(File.pathSeparator))
          .map(Path::of)
          .forEach(jars::add);
    }
    List<URL> urls = new ArrayList<>(List.of(more));
    for (Path jar : jars) {
      urls.add(jar.toUri().toURL());
    }
    return new URLClassLoader(urls.toArray(new URL[0]), ClassLoader.getPlatformClassLoader());
  }

  @ParameterizedTest
  @CsvSource({
    "zeta-2.3.4,  ZETA,  false, true,  true,  false",
    "zeta-2.3.8,  ZETA,  true,  true,  true,  true",
    "zeta-2.3.13, ZETA,  true,  true,  true,  true",
    "flink-1.18,  FLINK, false, true,  false, true",
    "spark-3.4,   SPARK, false, false, false, false"
  })
  void eachCapabilityIsFoundWhereTheEngineHasIt(
      String folder, Engine engine, boolean joins, boolean rowKinds, boolean tables, boolean counts)
      throws IOException {
    try (URLClassLoader loader = loader(folder)) {
      EngineFeatures features = new EngineFeatures(loader);

      assertThat(
              List.of(
                  features.engine(),
                  features.joinsSinksOfSeveralTables(),
                  features.keepsRowKinds(),
                  features.keepsTablesApart(),
                  features.countsWriters()))
          .isEqualTo(List.of(engine, joins, rowKinds, tables, counts));
    }
  }

  /** The releases between 2.3.4 and 2.3.8 pair a newer API with the older layer for Spark. */
  @Test
  void aNewerApiDoesNotMeanThatSparkKeepsRowKinds() throws IOException {
    URL newerApi = MultiTableSink.class.getProtectionDomain().getCodeSource().getLocation();
    try (URLClassLoader loader = loader("spark-3.4", newerApi)) {
      EngineFeatures features = new EngineFeatures(loader);

      assertThat(features.joinsSinksOfSeveralTables()).isTrue();
      assertThat(features.keepsRowKinds()).isFalse();
      assertThat(features.keepsTablesApart()).isFalse();
    }
  }

  @Tag("all-engines")
  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = "ZETA.*")
  void aTasksStackTellsAFailureFromAGoodEnd(io.cloudconnectors.e2e.Engine zeta) throws Exception {
    Home home = Home.assemble(zeta, List.of(Plugin.testkit()));
    for (boolean failing : List.of(false, true)) {
      Recording recording = new Recording(Project.scratch("stack"));
      Block sink = Block.recorder(recording).with("refusing", failing);

      Outcome outcome =
          home.run(
              new Job()
                  .env("job.retry.times", 0)
                  .flow(Block.generator(new Rows(Shape.LEDGER, 5)), sink));

      assertThat(outcome.succeeded()).isEqualTo(!failing);
      assertThat(recording.closingStack()).isNotEmpty();
      assertThat(ZetaTasks.hasGivenUp(recording.closingStack())).isEqualTo(failing);
    }
  }
}
