package io.cloudconnectors.bench;

import io.cloudconnectors.e2e.Project;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs the races of the suite on its class path. {@code bin/bench} starts it for each service. */
@Command(
    name = "bin/bench [SERVICE]",
    description = "Times our connectors and their peers in turn, against a local server.",
    showDefaultValues = true,
    sortOptions = false)
public final class Bench implements Callable<Integer> {
  @Option(names = "--path", split = ",", description = "${COMPLETION-CANDIDATES}")
  private List<Race.Direction> directions = List.of(Race.Direction.values());

  @Option(names = "--shape", split = ",", description = "${COMPLETION-CANDIDATES}")
  private List<Load> loads = List.of(Load.SMALL);

  @Option(names = "--latency", split = ",", description = "Milliseconds that each call takes.")
  private List<Integer> latencies = List.of(10);

  @Option(names = "--rows", description = "Rows in a run; by default, about ten seconds' worth.")
  private @Nullable Long rows;

  @Option(names = "--scale", description = "Multiplies the default number of rows.")
  private double scale = 1;

  @Option(names = "--runs", description = "Runs of each contender.")
  private int runs = 3;

  @Option(names = "--only", split = ",", description = "Parts of the names of contenders to run.")
  private List<String> only = List.of("");

  @Option(names = "--modes", description = "Also run our connector's other modes.")
  private boolean modes;

  @Option(
      names = "--capacity",
      description =
          "The most rows a second that the server takes, or that a reading job passes on.")
  private double capacity = Double.POSITIVE_INFINITY;

  @Option(names = "--charts", description = "A folder in which to draw each service's results.")
  private @Nullable Path charts;

  @Option(names = "--heap", description = "The heap of our jobs.")
  private String heap = "512m";

  @Option(names = "--peer-heap", description = "The peers' heap, large enough not to slow them.")
  private String peerHeap = "2g";

  @Option(names = "--profile", description = "Record each run with Java Flight Recorder.")
  private boolean profile;

  @Option(names = "--help", usageHelp = true, description = "Show this text.")
  boolean help;

  private static final Set<Contender.Role> OTHER_MODES =
      Set.of(Contender.Role.MODE, Contender.Role.VERIFY);

  private final Chart chart = new Chart();

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Bench()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (runs < 1 || (rows != null && rows < 1)) {
      System.err.println("--runs and --rows must be at least 1.");
      return CommandLine.ExitCode.USAGE;
    }
    boolean exact = true;
    List<Race> races =
        new ArrayList<>(ServiceLoader.load(Suite.class).findFirst().orElseThrow().races());
    races.add(races.get(0).start());
    for (Race race : races) {
      for (Load load : loads) {
        // A table holds one row for each key, so only a write can have hot keys.
        boolean possible = load != Load.HOT || race.direction() == Race.Direction.WRITE;
        for (int latency : latencies) {
          if (possible && directions.contains(race.direction())) {
            exact &= run(race, load, latency);
          }
        }
      }
    }
    if (charts != null) {
      chart.save(charts.resolve(lower(races.get(0).service()) + ".svg"));
    }
    return exact ? CommandLine.ExitCode.OK : CommandLine.ExitCode.SOFTWARE;
  }

  private boolean run(Race race, Load load, int latency) throws IOException, InterruptedException {
    String title =
        String.format(
            Locale.ROOT,
            "%s %s, %s rows, %d ms a call",
            race.service(),
            lower(race.direction().name()),
            lower(load.name()),
            latency);
    System.out.println("\n" + title + "\n");
    Report report = new Report();
    Map<Long, Track> tracks = new HashMap<>();
    try {
      // In turn, so that a change in the machine's speed falls on all alike.
      for (int run = 1; run <= runs; run++) {
        for (Contender contender : race.contenders().stream().filter(this::chosen).toList()) {
          long count =
              Math.min(
                  rows == null ? (long) Math.max(1, scale * race.rows() / load.weight) : rows,
                  Math.max(100, contender.maxRows() / load.weight));
          if (!tracks.containsKey(count)) {
            tracks.put(
                count,
                new Track(race, load.rows(count), new Calls(Duration.ofMillis(latency), capacity)));
          }
          System.err.printf(Locale.ROOT, "  run %d of %d: %s%n", run, runs, contender.name());
          time(contender, tracks.get(count), report);
        }
      }
    } finally {
      for (Track track : tracks.values()) {
        track.close();
      }
    }
    if (race.direction() == Race.Direction.START) {
      System.out.print("\n" + report.jobTimes());
    } else {
      System.out.print("\n" + report.table());
      chart.add(title, report.rowsPerSecond());
    }
    return report.oursIsExact();
  }

  /** A peer that cannot carry the rows is said to have failed, and the race goes on. */
  private void time(Contender contender, Track track, Report report)
      throws IOException, InterruptedException {
    try {
      report.add(contender, track.time(contender, flags(contender)));
    } catch (IllegalStateException e) {
      if (contender.role() != Contender.Role.PEER) {
        throw e;
      }
      System.out.println(contender.name() + " failed. " + e.getMessage());
      track.forgetTrial();
    }
  }

  private boolean chosen(Contender contender) {
    return (modes || !OTHER_MODES.contains(contender.role()))
        && only.stream().anyMatch(part -> lower(contender.name()).contains(lower(part.strip())));
  }

  private List<String> flags(Contender contender) throws IOException {
    String size = contender.role() == Contender.Role.PEER ? peerHeap : heap;
    // G1 is what SeaTunnel's own start scripts choose.
    List<String> flags = new ArrayList<>(List.of("-Xms" + size, "-Xmx" + size, "-XX:+UseG1GC"));
    if (profile) {
      Path recording = Project.scratch("profile").resolve("run.jfr");
      System.err.println("    recording to " + recording);
      flags.add("-XX:StartFlightRecording=settings=profile,filename=" + recording);
    }
    return flags;
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
