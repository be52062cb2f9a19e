package io.cloudconnectors.e2e;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * A JVM to start in a folder, which gets its log. It is kept from the real clouds: it resolves no
 * host name but this machine's, and inherits none of the vendors' variables.
 */
public final class Jvm {
  /** Trades peak speed for start-up time, which is most of a small job. */
  public static final List<String> QUICK_START =
      List.of("-Xmx1g", "-Xmn256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");

  private static final String VENDOR_VARIABLE = "(AWS|GOOGLE|BIGTABLE|ALIBABA|DATAHUB)_.*";
  private static final Duration PATIENCE = Duration.ofMinutes(30);

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> killChildren(ProcessHandle.current())));
  }

  private final Path folder;
  private final List<String> arguments;
  private List<String> java =
      List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString());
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
    builder.environment().putAll(environment);
    return builder;
  }

  public Outcome run() throws IOException, InterruptedException {
    return run(process -> {});
  }

  /** Runs to the end, and shows the process to a watcher fifty times a second. */
  public Outcome run(Consumer<Process> watcher) throws IOException, InterruptedException {
    long start = System.nanoTime();
    Process process = builder().redirectErrorStream(true).redirectOutput(log().toFile()).start();
    try {
      while (!process.waitFor(20, TimeUnit.MILLISECONDS)) {
        if (System.nanoTime() - start > PATIENCE.toNanos()) {
          throw new IOException("Still running after " + PATIENCE + "; see " + log());
        }
        watcher.accept(process);
      }
    } finally {
      kill(process);
    }
    Duration took = Duration.ofNanos(System.nanoTime() - start);
    String text = new String(Files.readAllBytes(log()), StandardCharsets.UTF_8);
    return new Outcome(process.exitValue(), text, log(), took);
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
