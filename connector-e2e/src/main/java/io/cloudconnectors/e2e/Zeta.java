package io.cloudconnectors.e2e;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Starts SeaTunnel's own engine as {@code seatunnel.sh} and {@code seatunnel-cluster.sh} do.
 *
 * @param master the port of the cluster's first member
 */
record Zeta(Path home, int master, Path checkpoints) {
  private static final Path CONFIG = Project.SETTINGS.resolve("zeta");

  /** Client and engine in one JVM, on a port of their own. */
  static List<String> local(Path home, Path job, Path run) throws IOException {
    return new Zeta(home, Jvm.freePort(), run.resolve("checkpoints"))
        .client("--config", job.toString(), "-m", "local");
  }

  List<String> client(String... arguments) {
    return jvm(master, "SeaTunnelClient", arguments);
  }

  List<String> server(String role, int port) {
    return jvm(port, "SeaTunnelServer", "--role", role);
  }

  private List<String> jvm(int port, String main, String... arguments) {
    List<String> all =
        new ArrayList<>(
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
