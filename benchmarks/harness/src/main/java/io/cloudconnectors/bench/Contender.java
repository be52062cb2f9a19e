package io.cloudconnectors.bench;

import io.cloudconnectors.e2e.Engine;
import io.cloudconnectors.e2e.Home;
import io.cloudconnectors.e2e.Job;
import io.cloudconnectors.e2e.Job.Block;
import io.cloudconnectors.e2e.Jvm;
import io.cloudconnectors.e2e.Plugin;
import io.cloudconnectors.e2e.Service;
import io.cloudconnectors.testkit.RecorderFactory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import lombok.With;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;
import org.jspecify.annotations.Nullable;

/**
 * One way to move the rows, in a JVM of its own.
 *
 * @param maxRows the most small rows that it is given, for a peer that would take many minutes
 * @param readAs the fields that a reader is to deliver for a row
 * @param ending what an endless job says when it fails at its stream's end; null for any other
 */
public record Contender(
    String name,
    Role role,
    @With long maxRows,
    Starter starter,
    @With BiFunction<SeaTunnelRowType, SeaTunnelRow, Object[]> readAs,
    @With @Nullable String ending) {

  public Contender(String name, Role role, long maxRows, Starter starter) {
    this(name, role, maxRows, starter, (type, row) -> row.getFields(), null);
  }

  /** Ours is what the others are compared with; the last two call no server. */
  public enum Role {
    OURS,
    /** Ours with other options. */
    MODE,
    /** Ours with sink_mode = verify, against a table that holds the rows. */
    VERIFY,
    PEER,
    CEILING,
    CONSOLE
  }

  /** Prepares a trial's JVM. */
  public interface Starter {
    Jvm jvm(Trial trial) throws IOException;
  }

  /** Writes a trial's job. */
  public interface Jobs {
    Job job(Trial trial) throws IOException;
  }

  /** Our connector on Zeta 2.3.8. Its job sets no option but those that find the table. */
  public static Contender ours(Service service, Jobs jobs) {
    return new Contender(
        "Ours",
        Role.OURS,
        Long.MAX_VALUE,
        t -> zeta(Engine.ZETA_2_3_8, service.jar(), jobs.job(t)));
  }

  /** Our connector with an option that changes how it works. */
  public static Contender mode(String name, Service service, Jobs jobs) {
    return new Contender(name, Role.MODE, Long.MAX_VALUE, ours(service, jobs).starter());
  }

  /** The write job with one option changed. The sink's table holds the rows already. */
  public static Contender verify(Service service, Function<Trial, Block> sink) {
    return new Contender(
        "Ours, sink_mode = verify",
        Role.VERIFY,
        Long.MAX_VALUE,
        ours(service, trial -> writing(trial, sink.apply(trial).with("sink_mode", "verify")))
            .starter());
  }

  /** One of SeaTunnel's own connectors, on the engine of its release. */
  public static Contender seaTunnel(String name, Plugin plugin, Jobs jobs) {
    return new Contender(
        name, Role.PEER, Long.MAX_VALUE, t -> zeta(Engine.ZETA_2_3_4, plugin, jobs.job(t)));
  }

  /** A class on this class path, whose {@code main} begins with {@link Trial#of}. */
  public static Contender program(String name, Class<?> main) {
    return new Contender(
        name,
        Role.PEER,
        Long.MAX_VALUE,
        trial -> {
          List<String> arguments =
              new ArrayList<>(
                  List.of("-cp", System.getProperty("java.class.path"), main.getName()));
          arguments.addAll(trial.arguments());
          return new Jvm(trial.folder(), arguments)
              .flags(List.of("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"));
        });
  }

  /** The most that a write job could reach: its rows go to a sink that only counts them. */
  public static Contender ceiling() {
    return new Contender(
        "Ceiling: Zeta with no connector",
        Role.CEILING,
        Long.MAX_VALUE,
        trial ->
            Home.assemble(Engine.ZETA_2_3_8, List.of(Plugin.testkit()))
                .jvm(writing(trial, counter(trial))));
  }

  /** The write job into SeaTunnel's Console sink, which logs each row. */
  static Contender console() {
    return new Contender(
        "Console",
        Role.CONSOLE,
        Long.MAX_VALUE,
        trial ->
            Home.assemble(Engine.ZETA_2_3_8, List.of(Plugin.testkit()))
                .jvm(writing(trial, new Block("Console", Map.of()))));
  }

  /** The job that sends a trial's rows to a sink. */
  public static Job writing(Trial trial, Block sink) {
    return new Job().flow(Block.generator(trial.rows()), sink);
  }

  /** The job that reads a trial's rows from a source, and leaves their receipt. */
  public static Job reading(Trial trial, Block source) throws IOException {
    Job job = new Job().flow(source, counter(trial));
    return Double.isFinite(trial.capacity())
        ? job.env("read_limit.rows_per_second", (long) trial.capacity())
        : job;
  }

  private static Block counter(Trial trial) throws IOException {
    return new Block(RecorderFactory.NAME, trial.recording().options(false));
  }

  private static Jvm zeta(Engine engine, Plugin plugin, Job job) throws IOException {
    return Home.assemble(engine, List.of(plugin, Plugin.testkit())).jvm(job);
  }
}
