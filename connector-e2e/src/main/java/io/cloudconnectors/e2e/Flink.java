package io.cloudconnectors.e2e;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Starts Flink's processes as its own scripts do, and SeaTunnel's starter as a job on them.
 *
 * @param settings lines for {@code flink-conf.yaml}
 */
record Flink(Path home, List<String> settings) {
  /** Client and engine in one JVM. */
  static List<String> local(Path home, Path job, Path run) throws IOException {
    return new Flink(home, List.of("execution.target: local", "rest.bind-port: 0")).run(run, job);
  }

  List<String> run(Path folder, Path job, String... options) throws IOException {
    List<String> arguments = new ArrayList<>(List.of("run"));
    arguments.addAll(List.of(options));
    arguments.addAll(
        List.of(
            "--class",
            "org.apache.seatunnel.core.starter.flink.SeaTunnelFlink",
            home.resolve("starter/seatunnel-flink-15-starter.jar").toString(),
            "--config",
            job.toString()));
    return client(folder, arguments);
  }

  List<String> client(Path folder, List<String> arguments) throws IOException {
    return jvm(folder, "org.apache.flink.client.cli.CliFrontend", arguments);
  }

  List<String> server(Path folder, String main) throws IOException {
    return jvm(folder, main, List.of("--configDir", folder.toString()));
  }

  private List<String> jvm(Path folder, String main, List<String> arguments) throws IOException {
    List<String> lines =
        new ArrayList<>(Files.readAllLines(Project.SETTINGS.resolve("flink/flink-conf.yaml")));
    lines.addAll(settings);
    Files.write(folder.resolve("flink-conf.yaml"), lines);

    List<String> all = new ArrayList<>(Jvm.opens("java.net", "java.lang", "java.util"));
    // A killed process would leave its copies of the jars in the machine's temporary folder.
    all.add("-Djava.io.tmpdir=" + Files.createDirectories(folder.resolve("tmp")));
    all.addAll(List.of(Project.LOGGING, "-cp", Project.runtimeClassPath("flink"), main));
    all.addAll(arguments);
    return all;
  }
}
