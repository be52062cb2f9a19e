package io.cloudconnectors.e2e;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The engines, each with the folder into which the build copies its part of a home. */
@SuppressWarnings("ImmutableEnumChecker") // Launchers have no state.
public enum Engine {
  ZETA_2_3_4("zeta-2.3.4", Zeta::local),
  ZETA_2_3_8("zeta-2.3.8", Zeta::local),
  ZETA_2_3_13("zeta-2.3.13", Zeta::local),
  FLINK_1_18("flink-1.18", Flink::local),
  SPARK_3_4("spark-3.4", Spark::local);

  /** How one kind of engine is started. */
  interface Launcher {
    /** The JVM's arguments that run a job, with anything they need written to the run's folder. */
    List<String> arguments(Path home, Path job, Path run) throws IOException;
  }

  static final Path ARTIFACTS = Project.ROOT.resolve("connector-e2e/target/engines");

  final String folder;
  final Launcher launcher;

  Engine(String folder, Launcher launcher) {
    this.folder = folder;
    this.launcher = launcher;
  }

  public boolean isZeta() {
    return folder.startsWith("zeta");
  }

  /** The version of Java that the engine is run on. No flag lets Spark 3.4 run on a later one. */
  public int javaVersion() {
    return this == SPARK_3_4 ? 17 : Jdk.CURRENT.version();
  }
}
