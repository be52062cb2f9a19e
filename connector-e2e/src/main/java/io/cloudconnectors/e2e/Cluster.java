package io.cloudconnectors.e2e;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;

/** A master and its workers, each a JVM of its own, driven through the engine's command line. */
@RequiredArgsConstructor(access = AccessLevel.PACKAGE)
public abstract class Cluster implements AutoCloseable {
  /** A job, and the client that ends with it. */
  public record Submitted(String id, Running client) {}

  /** The arguments of a JVM, given its folder. */
  interface Command {
    List<String> arguments(Path folder) throws IOException;
  }

  private final Home home;
  private final Map<String, String> environment;
  private final List<Running> started = new ArrayList<>();
  private final Deque<Running> workers = new ArrayDeque<>();
  private int workersEver;

  /** Returns when the workers have joined. Every process gets the environment. */
  public static Cluster start(Home home, Map<String, String> environment, int workers)
      throws IOException, InterruptedException {
    Cluster cluster =
        home.engine().isZeta()
            ? new ZetaCluster(home, environment)
            : new FlinkCluster(home, environment);
    cluster.startMaster();
    cluster.addWorkers(workers);
    return cluster;
  }

  abstract void startMaster() throws IOException, InterruptedException;

  abstract Running startWorker() throws IOException;

  /** What the master logs once for each worker. */
  abstract String workerJoined();

  /** What it logs for each completed checkpoint, with the part of the job as the first group. */
  abstract String checkpointCompleted(Submitted job);

  /** How many parts of the job take checkpoints of their own. */
  abstract int parts(Submitted job) throws IOException, InterruptedException;

  public abstract Submitted submit(Path job) throws IOException, InterruptedException;

  /** Stops the job, and returns the name of its savepoint. */
  public abstract String stop(Submitted job) throws IOException, InterruptedException;

  /** Returns the client alone, since an engine may refuse the job before it has an id. */
  public abstract Running resume(Path job, String savepoint) throws IOException;

  public abstract void cancel(Submitted job) throws IOException, InterruptedException;

  final Running launch(String role, Command command) throws IOException {
    Path folder = home.newFolder(role);
    Jvm jvm = home.jvm(folder, command.arguments(folder));
    Running running = jvm.flags(Jvm.QUICK_START).environment(environment).start();
    started.add(running);
    return running;
  }

  final Running master() {
    return started.get(0);
  }

  /** The one that has run longest. */
  public Running worker() {
    return workers.getFirst();
  }

  private void addWorkers(int count) throws IOException, InterruptedException {
    for (int i = 0; i < count; i++) {
      workers.add(startWorker());
    }
    workersEver += count;
    while (logged(workerJoined()).size() < workersEver) {
      pauseWhileAlive(workers.getLast());
    }
  }

  /** Starts a worker in place of {@link #worker}, which has been killed, as a supervisor would. */
  public void replaceWorker() throws IOException, InterruptedException {
    workers.removeFirst();
    addWorkers(1);
  }

  /** Waits until a checkpoint that begins after this call is complete, in all of the job. */
  public void awaitCheckpoint(Submitted job) throws IOException, InterruptedException {
    awaitCheckpoint(job, parts(job), part -> true);
  }

  /** The same for some of Zeta's pipelines, which are the job's flows, numbered from 1. */
  public void awaitCheckpoint(Submitted job, List<String> pipelines)
      throws IOException, InterruptedException {
    awaitCheckpoint(job, pipelines.size(), pipelines::contains);
  }

  private void awaitCheckpoint(Submitted job, int parts, Predicate<String> awaited)
      throws IOException, InterruptedException {
    Map<String, Integer> before = checkpoints(job);
    while (checkpoints(job).entrySet().stream()
            .filter(part -> awaited.test(part.getKey()))
            .filter(part -> part.getValue() >= before.getOrDefault(part.getKey(), 0) + 2)
            .count()
        < parts) {
      pauseWhileAlive(job.client());
    }
  }

  private Map<String, Integer> checkpoints(Submitted job) throws IOException {
    Map<String, Integer> counts = new HashMap<>();
    logged(checkpointCompleted(job)).forEach(line -> counts.merge(line.group(1), 1, Integer::sum));
    return counts;
  }

  private List<MatchResult> logged(String pattern) throws IOException {
    return Pattern.compile(pattern).matcher(master().log()).results().toList();
  }

  private static void pauseWhileAlive(Running process) throws IOException, InterruptedException {
    if (!process.isAlive()) {
      throw new IllegalStateException("Ended too early. " + process.finish());
    }
    Thread.sleep(250);
  }

  @Override
  public void close() {
    started.forEach(Running::close);
  }
}
