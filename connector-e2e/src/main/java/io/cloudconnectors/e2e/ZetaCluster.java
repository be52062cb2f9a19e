package io.cloudconnectors.e2e;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;

/** Zeta with its roles apart, so that a worker holds tasks and none of the cluster's state. */
public final class ZetaCluster extends Cluster {
  /**
   * Zeta 2.3.8 can blame a dead worker's loss on a task that it has already reset. It then never
   * deploys that task, and the job hangs whatever its connectors do.
   */
  public static final class LostTask extends IllegalStateException {
    private static final long serialVersionUID = 1L;
  }

  private final Zeta zeta;

  ZetaCluster(Home home, Map<String, String> environment) throws IOException {
    super(home, environment);
    zeta = new Zeta(home.path(), Jvm.freePort(), home.newFolder("checkpoints"));
  }

  @Override
  void startMaster() throws IOException, InterruptedException {
    launch("master", folder -> zeta.server("master", zeta.master()))
        .awaitLog("(become a new active master)");
  }

  @Override
  Running startWorker() throws IOException {
    return launch("worker", folder -> zeta.server("worker", Jvm.freePort()));
  }

  @Override
  public void replaceWorker() throws IOException, InterruptedException {
    super.replaceWorker();
    for (int second = 0; hasLostTask(); second++) {
      if (second == 30) {
        throw new LostTask();
      }
      Thread.sleep(1000);
    }
  }

  /** The loss is harmless if the pipeline is restored once more. */
  private boolean hasLostTask() throws IOException {
    String log = master().log();
    return Pattern.compile(" - (Job .*?\\]), task: .* turned from state CREATED to FAILED")
        .matcher(log)
        .results()
        .anyMatch(line -> log.indexOf(", pipeline " + line.group(1), line.end()) < 0);
  }

  @Override
  String workerJoined() {
    return "received new worker register";
  }

  @Override
  String checkpointCompleted(Submitted job) {
    return "pending checkpoint\\(\\d+/(\\d+)@" + job.id() + "\\) notify finished";
  }

  @Override
  int parts(Submitted job) throws IOException, InterruptedException {
    return Integer.parseInt(master().awaitLog(job.id() + "\\), Pipeline: \\[\\(\\d+/(\\d+)"));
  }

  @Override
  public Submitted submit(Path job) throws IOException, InterruptedException {
    Running client = client("--config", job.toString());
    return new Submitted(client.awaitLog("Submit job finished, job id: (\\d+),"), client);
  }

  @Override
  public String stop(Submitted job) throws IOException, InterruptedException {
    client("--savepoint", job.id()).finish().orThrow();
    job.client().finish().orThrow();
    return job.id();
  }

  @Override
  public Running resume(Path job, String savepoint) throws IOException {
    return client("--config", job.toString(), "--restore", savepoint);
  }

  @Override
  public void cancel(Submitted job) throws IOException, InterruptedException {
    client("--cancel-job", job.id()).finish().orThrow();
    job.client().finish();
  }

  /** Runs a job so many times from one client, which saves starting a JVM for each. */
  public void repeat(Path job, int times) throws IOException, InterruptedException {
    launch("client", folder -> zeta.repeatingClient(job, times)).finish().orThrow();
  }

  /** Copies a savepoint into a folder of its name under the given one. */
  public void export(String savepoint, Path parent) throws IOException {
    Zeta.copy(zeta.checkpoints().resolve(savepoint), parent.resolve(savepoint));
  }

  /** What {@code seatunnel.sh --metrics} prints. */
  public String metrics(Submitted job) throws IOException, InterruptedException {
    return client("--metrics", job.id()).finish().orThrow().log();
  }

  private Running client(String... arguments) throws IOException {
    return launch("client", folder -> zeta.client(arguments));
  }
}
