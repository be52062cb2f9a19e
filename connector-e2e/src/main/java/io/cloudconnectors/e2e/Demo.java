package io.cloudconnectors.e2e;

import io.cloudconnectors.core.standin.StandIn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** {@code bin/demo}: runs each service's example, or the job files given, on local services. */
public final class Demo {
  private static final int ROWS = 3000;
  private static final int VALUE_WIDTH = 80;

  private static final Pattern SUMMARY = Pattern.compile("Summary of .*(\\n  \\w.*)*");

  private static final Pattern STREAMING = Pattern.compile("(?i)job\\.mode\\W+streaming");

  /** The script looks for the same names, to have their jars fetched. */
  private static final Pattern DATABASES = Pattern.compile("(?i)mysql|jdbc|localfile");

  private final Home home;
  private final LocalServices services;
  private final LiveSamples samples;
  private final Map<String, String> environment;

  Demo(Home home, LocalServices services, LiveSamples samples) {
    this.home = home;
    this.services = services;
    this.samples = samples;
    this.environment = new TreeMap<>(services.environment());
    environment.putAll(samples.environment());
  }

  public static void main(String[] files) throws IOException, InterruptedException, SQLException {
    String jobs = "";
    for (String file : files) {
      jobs += Files.readString(Path.of(file));
    }
    boolean databases = DATABASES.matcher(jobs).find();
    Optional<Path> mysqld = jobs.contains("MYSQL_URL") ? MySql.find() : Optional.empty();
    if (jobs.contains("MYSQL_URL") && mysqld.isEmpty()) {
      fail("For a job with MySQL, " + MySql.HOW_TO_INSTALL);
    }
    Home home = databases ? Home.withDatabases() : Home.assemble(Engine.ZETA_2_3_8, Plugin.all());
    say("Assembled a SeaTunnel 2.3.8 home in %s", Project.ROOT.relativize(home.path()));
    say("Starting the local services...");
    try (LocalServices services = new LocalServices();
        LiveSamples samples = new LiveSamples(services, mysqld)) {
      Demo demo = new Demo(home, services, samples);
      demo.environment.forEach((name, value) -> say("  %s=%s", name, value));
      say("Filling the DynamoDB tables every_type and profiles with %,d rows each...", ROWS);
      home.run(SampleTables.job(services, ROWS)).orThrow();
      if (files.length == 0) {
        demo.runExamples();
      } else {
        demo.runFiles(files);
      }
    } catch (IllegalStateException failure) {
      fail(String.valueOf(failure.getMessage()));
    }
    say("%nStopped the local services.");
  }

  private static void fail(String message) {
    System.err.println(message);
    System.exit(1);
  }

  private void runExamples() throws IOException, InterruptedException, SQLException {
    for (Service service : Service.values()) {
      run(Project.EXAMPLES.resolve(service.demo().example()));
      List<Map<String, String>> rows = services.get(service).dump(service.demo().table());
      say(
          "%s now holds %,d rows in %s. The first:",
          service.plugin(), rows.size(), service.demo().table());
      rows.stream()
          .<Map<String, String>>map(TreeMap::new)
          .min(Comparator.comparing(row -> row.getOrDefault("id", "")))
          .orElseThrow()
          .forEach((column, value) -> say("  %-16s %s", column, shorten(value)));
    }
    verify(Project.EXAMPLES.resolve(Service.DYNAMODB.demo().example()));
    verify(Project.EXAMPLES.resolve(Service.BIGTABLE.demo().example()));
    say("%nThese times are mostly start-up and the stand-ins; bin/bench measures the connectors.");
  }

  /** The sink's block is the last in each example. */
  private void verify(Path example) throws IOException, InterruptedException {
    say("%nRunning %s again, with sink_mode = verify...", example.getFileName());
    Path job =
        Files.writeString(
            home.path().resolve("verify-" + example.getFileName()),
            Files.readString(example)
                .replaceFirst("(?s)(.*)\\}(\\s*\\}\\s*)$", "$1  sink_mode = verify\n  }$2"));
    saySummaries(home.run(job, environment).orThrow());
  }

  private static void saySummaries(Outcome outcome) {
    SUMMARY.matcher(outcome.log()).results().forEach(summary -> say("%s", summary.group()));
  }

  private void runFiles(String[] files) throws IOException, InterruptedException, SQLException {
    for (String file : files) {
      run(Path.of(file));
    }
    for (Service service : Service.values()) {
      StandIn standIn = services.get(service);
      for (String table : standIn.tables()) {
        say("  %-16s %-24s %,9d rows", service.plugin(), table, standIn.dump(table).size());
      }
    }
  }

  void run(Path job) throws IOException, InterruptedException, SQLException {
    say("%nRunning %s on Zeta...", job.getFileName());
    if (STREAMING.matcher(Files.readString(job)).find()) {
      stream(job);
      return;
    }
    Outcome outcome = home.run(job, environment).orThrow();
    saySummaries(outcome);
    say("The job took %.1f s with the engine's start.", outcome.took().toMillis() / 1e3);
    say("The engine's log is %s", Project.ROOT.relativize(outcome.logFile()));
  }

  private void stream(Path job) throws IOException, InterruptedException, SQLException {
    try (Running running = home.jvm(job).flags(Jvm.QUICK_START).environment(environment).start()) {
      say("The engine's log is %s", Project.ROOT.relativize(running.logFile()));
      running.awaitLog(checkpoint(3));
      say("Changing the sample tables while the job streams...");
      samples.change();
      running.awaitLog(checkpoint(8));
      say("Stopped the job after 8 checkpoints.");
    }
  }

  private static String checkpoint(int number) {
    return "pending checkpoint\\((" + number + ")/.*notify finished";
  }

  private static String shorten(String value) {
    String line = value.replaceAll("\\s+", " ");
    return line.length() <= VALUE_WIDTH ? line : line.substring(0, VALUE_WIDTH) + "...";
  }

  private static void say(String format, Object... values) {
    System.out.println(String.format(Locale.ROOT, format, values));
  }
}
