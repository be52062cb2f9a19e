package io.cloudconnectors.e2e;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;

/** Starts SeaTunnel's own engine as {@code seatunnel.sh} does. */
final class Zeta {
  private static final Path CONFIG = Project.ROOT.resolve("connector-e2e/src/main/resources/zeta");

  private Zeta() {}

  /** Client and engine in one JVM, on a port of their own. */
  static List<String> local(Path home, Path job, Path run) throws IOException {
    return List.of(
        "-Dzeta.port=" + freePort(),
        "-Dzeta.checkpoints=" + run.resolve("checkpoints"),
        "-Dhazelcast.config=" + CONFIG.resolve("hazelcast.yaml"),
        "-Dhazelcast.client.config=" + CONFIG.resolve("hazelcast-client.yaml"),
        "-Dseatunnel.config=" + CONFIG.resolve("seatunnel.yaml"),
        "-Dlog4j2.configurationFile=" + CONFIG.resolve("log4j2.properties").toUri(),
        "-cp",
        home.resolve("lib/*") + File.pathSeparator + home.resolve("starter/*"),
        "org.apache.seatunnel.core.starter.seatunnel.SeaTunnelClient",
        "--config",
        job.toString(),
        "-m",
        "local");
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
