package io.cloudconnectors.e2e;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Runs the {@code spark-submit} line that SeaTunnel's start script puts together. */
final class Spark {
  private Spark() {}

  static List<String> local(Path home, Path job, Path run) throws IOException {
    List<String> arguments =
        new ArrayList<>(
            Jvm.opens(
                "java.net",
                "java.lang",
                "java.lang.invoke",
                "java.nio",
                "java.util",
                "sun.nio.ch",
                "sun.util.calendar",
                "sun.security.action"));
    String plugins =
        Project.list(home.resolve("connectors"), "*.jar").stream()
            .map(jar -> jar.toUri().toString())
            .collect(Collectors.joining(","));
    arguments.addAll(
        List.of(
            Project.LOGGING,
            "-Dspark.driver.host=127.0.0.1",
            "-Dspark.driver.bindAddress=127.0.0.1",
            "-Dspark.ui.enabled=false",
            "-Dspark.local.dir=" + run,
            "-cp",
            Project.runtimeClassPath("spark"),
            "org.apache.spark.deploy.SparkSubmit",
            "--class",
            "org.apache.seatunnel.core.starter.spark.SeaTunnelSpark",
            "--master",
            "local[3]",
            "--jars",
            plugins,
            home.resolve("starter/seatunnel-spark-3-starter.jar").toString(),
            "--config",
            job.toString()));
    return arguments;
  }
}
