package io.cloudconnectors.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.standin.Faults;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.e2e.Cluster.Submitted;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/** Every source and sink is stopped in mid-job, while the services throttle and drop replies. */
@ExtendWith(Lab.class)
class FailoverTest {
  private static final int ROWS = 9000;

  /** For each task, so that a job has twenty seconds of work on any machine. */
  private static final int PACE = 150;

  @Test
  @Tag("all-engines")
  @Timeout(value = 10, unit = TimeUnit.MINUTES)
  void aKilledWorkerLosesNothingOnZeta() throws Throwable {
    Lab.despiteLostTasks(FailoverTest::killOnZeta);
  }

  private static void killOnZeta() throws Exception {
    Home home = Lab.home(Engine.ZETA_2_3_8);
    Workload workload = new Workload(home.engine(), ROWS);
    Map<Service, Set<LedgerRow>> checkpointed = new EnumMap<>(Service.class);
    // With one worker, the kill is sure to hit every flow.
    try (Cluster cluster = Cluster.start(home, Map.of(), 1)) {
      Lab.inject(Faults.rough(11));
      Job slow = Lab.restartable(paced(workload.job(), PACE));
      Submitted job = cluster.submit(home.save(slow));
      // The services are asked only after the kill: they may be slow to answer, and the job runs.
      for (Service service : Service.values()) {
        Lab.eventually(job.client(), () -> assertThat(workload.read(service)).isNotEmpty());
        checkpointed.put(service, Set.copyOf(workload.read(service)));
      }
      // The recorded flows; on a busy machine, the others' barriers can take half of the job.
      cluster.awaitCheckpoint(job, List.of("2", "4", "6"));

      cluster.worker().close();
      workload.awaitUnderWay(job.client());
      workload.assertUnfinished();
      cluster.replaceWorker();

      job.client().finish().orThrow();
    }

    workload.assertWritten();
    workload.assertReadAtLeastOnce();
    for (Service service : Service.values()) {
      assertThat(workload.read(service))
          .as("%s went on from its checkpoint", service)
          .filteredOn(checkpointed.get(service)::contains)
          .doesNotHaveDuplicates();
    }
  }

  /** Flink does not run an enumerator again: readers get their splits and their end on return. */
  @Test
  @Tag("all-engines")
  void aKilledWorkerLosesNothingOnFlink() throws Exception {
    Home home = Lab.home(Engine.FLINK_1_18);
    Workload workload = new Workload(home.engine(), ROWS);
    try (Cluster cluster = Cluster.start(home, Map.of(), 1)) {
      Lab.inject(Faults.rough(12));
      Submitted job = cluster.submit(home.save(paced(workload.job(), PACE)));
      workload.awaitUnderWay(job.client());

      cluster.worker().close();
      workload.assertUnfinished();
      cluster.replaceWorker();

      job.client().finish().orThrow();
    }

    workload.assertWritten();
    workload.assertReadAtLeastOnce();
  }

  @Test
  @Tag("all-engines")
  void aSavepointResumesAtAnotherParallelismAndDropsNothingAgainOnZeta() throws Exception {
    Home home = Lab.home(Engine.ZETA_2_3_8);
    Workload workload = new Workload(home.engine(), ROWS);
    Job job = workload.job(sink -> sink.with("data_save_mode", "DROP_DATA"));
    Path rest = home.save(job.env("checkpoint.interval", 1000).env("parallelism", 2));
    try (Cluster cluster = Cluster.start(home, Map.of(), 1)) {
      Lab.inject(Faults.rough(13));
      String savepoint =
          stopHalfWay(cluster, home.save(paced(job.env("parallelism", 3), PACE / 2)), workload);

      cluster.resume(rest, savepoint).finish().orThrow();
    }

    workload.assertWritten();
    workload.assertReadOnce();
  }

  /** Only a streaming job has savepoints there, and in it the DataHub sources never end. */
  @Test
  @Tag("all-engines")
  void aSavepointResumesAtAnotherParallelismOnFlink() throws Exception {
    Home home = Lab.home(Engine.FLINK_1_18);
    Workload workload = new Workload(home.engine(), ROWS);
    Job fresh =
        streaming(workload.job(sink -> sink.with("data_save_mode", "ERROR_WHEN_DATA_EXISTS")));
    Path first = home.save(paced(fresh, PACE / 2));
    Path rest = home.save(streaming(workload.job()).env("parallelism", 2));
    try (Cluster cluster = Cluster.start(home, Map.of(), 1)) {
      Lab.inject(Faults.rough(14));
      String savepoint = stopHalfWay(cluster, first, workload);

      // Flink applies the save mode again, which is why DROP_DATA is refused in such a job.
      assertThat(cluster.resume(first, savepoint).finish().toString()).contains("set APPEND_DATA");

      Lab.eventually(
          cluster.resume(rest, savepoint),
          () -> {
            workload.assertWritten();
            workload.assertReadOnce();
          });
    }
  }

  private static String stopHalfWay(Cluster cluster, Path file, Workload workload)
      throws Exception {
    Submitted job = cluster.submit(file);
    workload.awaitUnderWay(job.client());
    String savepoint = cluster.stop(job);
    workload.assertUnfinished();
    return savepoint;
  }

  private static Job paced(Job job, int pace) {
    return job.env("checkpoint.interval", 1000).env("read_limit.rows_per_second", pace);
  }

  private static Job streaming(Job job) {
    return job.env("job.mode", "STREAMING").env("checkpoint.interval", 1000);
  }
}
