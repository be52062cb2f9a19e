package io.cloudconnectors.e2e;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A standalone session cluster. */
final class FlinkCluster extends Cluster {
  private static final String RUNTIME = "org.apache.flink.runtime.";

  private final Flink flink;

  FlinkCluster(Home home, Map<String, String> environment) throws IOException {
    super(home, environment);
    flink =
        new Flink(
            home.path(),
            List.of(
                "execution.target: remote",
                "rest.port: " + Jvm.freePort(),
                "jobmanager.rpc.port: " + Jvm.freePort(),
                "state.savepoints.dir: " + home.newFolder("savepoints").toUri(),
                "restart-strategy.type: fixed-delay",
                "restart-strategy.fixed-delay.attempts: 1000"));
  }

  @Override
  void startMaster() throws IOException {
    launch(
        "master",
        folder -> flink.server(folder, RUNTIME + "entrypoint.StandaloneSessionClusterEntrypoint"));
  }

  @Override
  Running startWorker() throws IOException {
    return launch(
        "worker", folder -> flink.server(folder, RUNTIME + "taskexecutor.TaskManagerRunner"));
  }

  @Override
  String workerJoined() {
    return "Registering TaskManager with ResourceID";
  }

  @Override
  String checkpointCompleted(Submitted job) {
    return "Completed checkpoint \\d+ for job (" + job.id() + ")";
  }

  @Override
  int parts(Submitted job) {
    return 1;
  }

  @Override
  public Submitted submit(Path job) throws IOException, InterruptedException {
    Running client = launch("client", folder -> flink.run(folder, job));
    return new Submitted(client.awaitLog("submitted with JobID (\\w{32})"), client);
  }

  @Override
  public String stop(Submitted job) throws IOException, InterruptedException {
    return launch("client", folder -> flink.client(folder, List.of("stop", job.id())))
        .awaitLog("Savepoint completed. Path: (\\S+)\\s");
  }

  @Override
  public Running resume(Path job, String savepoint) throws IOException {
    return launch("client", folder -> flink.run(folder, job, "--fromSavepoint", savepoint));
  }

  @Override
  public void cancel(Submitted job) throws IOException, InterruptedException {
    launch("client", folder -> flink.client(folder, List.of("cancel", job.id())))
        .finish()
        .orThrow();
    job.client().finish();
  }
}
