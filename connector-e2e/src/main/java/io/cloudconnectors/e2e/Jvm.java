package io.cloudconnectors.e2e;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A JVM to start in a folder, which gets its log. It is kept from the real clouds: it resolves no
 * host name but this machine's, and inherits none of the vendors' variables.
 */
public final class Jvm {
  /** Trades peak speed for start-up time, which is most of a small job. */
  public static final List<String> QUICK_START =
      List.of("-Xmx1g", "-Xmn256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");

  private static final String VENDOR_VARIABLE =
      "(AWS|GOOGLE|BIGTABLE|ALIBABA|DATAHUB)_.*|(?i:(https?|no)_proxy)";

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> killChildren(ProcessHandle.current())));
  }

  private final Path folder;
  private List<String> arguments;
  private List<String> java = List.of(Jdk.CURRENT.tool("java"));
  private final List<String> flags = new ArrayList<>();
  private final Map<String, String> environment = new HashMap<>();

  /** The arguments are the class path, the main class and what follows it. */
  public Jvm(Path folder, List<String> arguments) {
    this.folder = folder;
    this.arguments = arguments;
  }

  /** The command that stands for {@code java}, if it is not to be this JVM's own. */
  public Jvm java(List<String> command) {
    java = command;
    return this;
  }

  public Jvm flags(List<String> more) {
    flags.addAll(more);
    return this;
  }

  public Jvm environment(Map<String, String> more) {
    environment.putAll(more);
    return this;
  }

  /** Uses these Log4j settings in place of the project's. */
  public Jvm logSettings(Path file) {
    arguments =
        arguments.stream()
            .map(argument ->
                argument.equals(Project.LOGGING)
                    ? "-Dlog4j2.configurationFile=" + file.toUri()
                    : argument)
            .toList();
    return this;
  }

  public Path log() {
    return folder.resolve("log.txt");
  }

  ProcessBuilder builder() throws IOException {
    Path hosts = folder.resolve("hosts");
    Files.writeString(hosts, "127.0.0.1 localhost " + InetAddress.getLocalHost().getHostName());
    List<String> command = new ArrayList<>();
    command.addAll(java);
    command.add("-Djdk.net.hosts.file=" + hosts);
    command.add("-Dfile.encoding=UTF-8");
    command.add("-Dproject.root=" + Project.ROOT);
    command.addAll(flags);
    command.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().keySet().removeIf(name -> name.matches(VENDOR_VARIABLE));
    builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    builder.environment().put("NO_GCE_CHECK", "true");
    builder.environment().put("ALIBABA_CLOUD_ECS_METADATA_DISABLED", "true");
    builder.environment().putAll(environment);
    return builder;
  }

  /** Returns as soon as the process exists. */
  public Running start() throws IOException {
    return new Running(
        builder().redirectErrorStream(true).redirectOutput(log().toFile()).start(), log());
  }

  public Outcome run() throws IOException, InterruptedException {
    return run(process -> {});
  }

  /** Runs to the end, and shows the process to a watcher fifty times a second. */
  public Outcome run(Consumer<Process> watcher) throws IOException, InterruptedException {
    try (Running running = start()) {
      return running.finish(watcher);
    }
  }

  /**
   * A port on loopback that nothing listens on. It is below those that the system gives out, so
   * that no other socket takes it before its server starts.
   */
  static int freePort() throws IOException {
    for (int attempt = 1; ; attempt++) {
      try (ServerSocket socket =
          new ServerSocket(
              ThreadLocalRandom.current().nextInt(10_000, 32_768),
              1,
              InetAddress.getLoopbackAddress())) {
        return socket.getLocalPort();
      } catch (BindException taken) {
        if (attempt == 100) {
          throw taken;
        }
      }
    }
  }

  /** The flags that let an engine reflect on these packages of {@code java.base}. */
  static List<String> opens(String... packages) {
    return Stream.of(packages)
        .map(name -> "--add-opens=java.base/" + name + "=ALL-UNNAMED")
        .toList();
  }

  static void kill(Process process) {
    if (process.isAlive()) {
      killChildren(process.toHandle());
      process.destroyForcibly();
    }
  }

  private static void killChildren(ProcessHandle parent) {
    parent.descendants().toList().forEach(ProcessHandle::destroyForcibly);
  }
}
