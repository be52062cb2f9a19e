package io.cloudconnectors.e2e;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;

/**
 * Starts SeaTunnel's own engine as {@code seatunnel.sh} and {@code seatunnel-cluster.sh} do.
 *
 * @param master the port of the cluster's first member
 */
record Zeta(Path home, int master, Path checkpoints) {
  /** How many threads all jobs of a node share for calls between their tasks. */
  static final String GENERIC_THREADS = "hazelcast.operation.generic.thread.count";

  private static final Path CONFIG = Project.SETTINGS.resolve("zeta");

  /** Client and engine in one JVM, on a port of their own. */
  static List<String> local(Path home, Path job, Path run) throws IOException {
    return new Zeta(home, Jvm.freePort(), run.resolve("checkpoints"))
        .client("--config", job.toString(), "-m", "local");
  }

  /** The same for a job that goes on from a savepoint, which is a folder named by the job's id. */
  static List<String> resumed(Path home, Path job, Path run, Path savepoint) throws IOException {
    String id = savepoint.getFileName().toString();
    copy(savepoint, run.resolve("checkpoints").resolve(id));
    List<String> arguments = local(home, job, run);
    arguments.addAll(List.of("--restore", id));
    return arguments;
  }

  /** Copies a job's checkpoints, without the checksums that Hadoop keeps beside them. */
  static void copy(Path from, Path to) throws IOException {
    Files.createDirectories(to);
    for (Path file : Project.list(from, "*.ser")) {
      Files.copy(file, to.resolve(file.getFileName()));
    }
  }

  List<String> client(String... arguments) throws IOException {
    return jvm("client", master, "SeaTunnelClient", arguments);
  }

  /** Java compiles the program against the engine's own jar as it starts it. */
  List<String> repeatingClient(Path job, int times) throws IOException {
    List<String> arguments = client();
    arguments.removeLast();
    arguments.addAll(
        List.of(CONFIG.resolve("Repeat.java").toString(), "" + times, "--config", job.toString()));
    return arguments;
  }

  List<String> server(String role, int port) throws IOException {
    return jvm(role, port, "SeaTunnelServer", "--role", role);
  }

  private List<String> jvm(String role, int port, String main, String... arguments)
      throws IOException {
    List<String> all = new ArrayList<>(List.of("-D" + GENERIC_THREADS + "=20"));
    all.addAll(
        new Scanner(Files.readString(home.resolve("config/jvm_" + role + "_options")))
            .tokens()
            .toList());
    all.addAll(
        List.of(
            "-Dzeta.port=" + port,
            "-Dzeta.master=" + master,
            "-Dzeta.checkpoints=" + checkpoints,
            "-Dhazelcast.config=" + CONFIG.resolve("hazelcast.yaml"),
            "-Dhazelcast.client.config=" + CONFIG.resolve("hazelcast-client.yaml"),
            "-Dseatunnel.config=" + CONFIG.resolve("seatunnel.yaml"),
            Project.LOGGING,
            "-cp",
            home.resolve("lib/*") + File.pathSeparator + home.resolve("starter/*"),
            "org.apache.seatunnel.core.starter.seatunnel." + main));
    all.addAll(List.of(arguments));
    return all;
  }
}
