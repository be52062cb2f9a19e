package io.cloudconnectors.e2e;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A SeaTunnel home made of links to Maven artifacts. Any number of jobs can run in it at once. */
public record Home(Engine engine, Path path, Jdk jdk) {
  /** SeaTunnel's own connectors that the build copies, for the engines on which they load. */
  private static final Map<String, String> STOCK =
      Map.of("connector-fake", "FakeSource", "connector-console", "Console");

  private static final List<String> OPTION_FILES =
      List.of("jvm_client_options", "jvm_master_options", "jvm_worker_options");

  /** Keeps Java 25 from warning of the native code and sun.misc.Unsafe that libraries use. */
  private static final String JAVA_25_OPTIONS =
      "--enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow";

  /** A home for this JVM's Java, set up as docs/installing.md says. */
  public static Home assemble(Engine engine, List<Plugin> plugins) throws IOException {
    return assemble(engine, plugins, Jdk.CURRENT, "hadoop-current", JAVA_25_OPTIONS);
  }

  /** The same on SeaTunnel 2.3.8, with its own connectors for MySQL and local files too. */
  public static Home withDatabases() throws IOException {
    List<Plugin> plugins = new ArrayList<>(Plugin.all());
    for (Map.Entry<String, String> stock :
        Map.of(
                "connector-cdc-mysql",
                "MySQL-CDC",
                "connector-jdbc",
                "Jdbc",
                "connector-file-local",
                "LocalFile")
            .entrySet()) {
      plugins.add(new Plugin(databaseJar(stock.getKey()), List.of(stock.getValue())));
    }
    Home home = assemble(Engine.ZETA_2_3_8, plugins);
    home.link("lib", List.of(databaseJar("mysql-connector-j")));
    return home;
  }

  static Path databaseJar(String name) throws IOException {
    return Project.list(Engine.ARTIFACTS.resolve("databases"), name + "-*.jar").getFirst();
  }

  /** A home with the Hadoop jar that SeaTunnel ships, and no JVM options. */
  public static Home asShipped(Engine engine, List<Plugin> plugins, Jdk jdk) throws IOException {
    return assemble(engine, plugins, jdk, "hadoop-shipped", "");
  }

  private static Home assemble(
      Engine engine, List<Plugin> plugins, Jdk jdk, String hadoop, String options)
      throws IOException {
    Path artifacts = Engine.ARTIFACTS.resolve(engine.folder);
    if (!Files.isDirectory(artifacts)) {
      throw new IOException(artifacts + " is missing: run mvn verify -DskipTests");
    }
    Home home = new Home(engine, Project.scratch(engine.folder), jdk);
    home.link("starter", Project.list(artifacts.resolve("starter"), "*.jar"));
    home.link("lib", Project.list(artifacts.resolve("lib"), "*.jar"));
    if (engine.isZeta()) {
      home.link("lib", Project.list(Engine.ARTIFACTS.resolve(hadoop), "*.jar"));
      Path config = Files.createDirectories(home.path.resolve("config"));
      for (String file : OPTION_FILES) {
        Files.writeString(config.resolve(file), options);
      }
    }
    home.link("plugins", List.of());

    List<Plugin> all = new ArrayList<>(plugins);
    for (Map.Entry<String, String> stock : STOCK.entrySet()) {
      for (Path jar : Project.list(artifacts.resolve("connectors"), stock.getKey() + "-*")) {
        all.add(new Plugin(jar, List.of(stock.getValue())));
      }
    }
    home.link("connectors", all.stream().map(Plugin::jar).toList());
    Files.write(
        home.path.resolve("connectors/plugin-mapping.properties"),
        all.stream().flatMap(plugin -> plugin.mapping().stream()).toList());
    return home;
  }

  private void link(String folder, List<Path> jars) throws IOException {
    Path parent = Files.createDirectories(path.resolve(folder));
    for (Path jar : jars) {
      Files.createSymbolicLink(parent.resolve(jar.getFileName()), jar);
    }
  }

  /** The JVM that runs a job file. */
  public Jvm jvm(Path job) throws IOException {
    Path run = newFolder("run");
    return jvm(run, engine.launcher.arguments(path, job.toAbsolutePath(), run));
  }

  /** One of the engine's processes. Flink finds its settings in the folder. */
  Jvm jvm(Path folder, List<String> arguments) {
    return new Jvm(folder, arguments)
        .java(List.of(jdk.tool("java")))
        .environment(
            Map.of(
                "SEATUNNEL_HOME",
                path.toString(),
                "FLINK_CONF_DIR",
                folder.toString(),
                "SPARK_LOCAL_IP",
                "127.0.0.1"));
  }

  Path newFolder(String role) throws IOException {
    return Files.createTempDirectory(path, role + "-");
  }

  Path save(Job job) throws IOException {
    return Files.writeString(Files.createTempFile(path, "job-", ".conf"), job.text());
  }

  public Jvm jvm(Job job) throws IOException {
    return jvm(save(job));
  }

  /** Returns while the job runs. */
  public Running start(Job job) throws IOException {
    return jvm(job).flags(Jvm.QUICK_START).start();
  }

  /** Runs a job that names its services itself. */
  public Outcome run(Job job) throws IOException, InterruptedException {
    return jvm(job).flags(Jvm.QUICK_START).run();
  }

  /** Runs a job file that finds its services through the environment. */
  public Outcome run(Path job, Map<String, String> environment)
      throws IOException, InterruptedException {
    return jvm(job).flags(Jvm.QUICK_START).environment(environment).run();
  }

  /** Runs the rest of a job on Zeta, from a savepoint that a cluster has exported. */
  public Outcome resume(Job job, Path savepoint) throws IOException, InterruptedException {
    Path run = newFolder("run");
    return jvm(run, Zeta.resumed(path, save(job), run, savepoint)).flags(Jvm.QUICK_START).run();
  }
}
