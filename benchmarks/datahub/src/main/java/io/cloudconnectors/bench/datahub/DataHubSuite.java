package io.cloudconnectors.bench.datahub;

import static io.cloudconnectors.bench.Contender.reading;
import static io.cloudconnectors.bench.Contender.writing;

import io.cloudconnectors.bench.Contender;
import io.cloudconnectors.bench.Race;
import io.cloudconnectors.bench.Suite;
import io.cloudconnectors.bench.Trial;
import io.cloudconnectors.e2e.Job;
import io.cloudconnectors.e2e.Job.Block;
import io.cloudconnectors.e2e.Plugin;
import io.cloudconnectors.e2e.Project;
import io.cloudconnectors.e2e.Service;
import java.util.List;
import java.util.Map;

/** Writing to DataHub, and catching up with a topic. */
public final class DataHubSuite implements Suite {
  private static final String PLUGIN = "DataHub";
  private static final Plugin SEATUNNEL =
      new Plugin(
          Project.ROOT.resolve("benchmarks/datahub/target/dependency/connector-datahub-2.3.4.jar"),
          List.of(PLUGIN));

  @Override
  public List<Race> races() {
    return List.of(
        new Race("DataHub", Race.Direction.WRITE, 6_000_000, DataHubServer::expecting, writers()),
        new Race("DataHub", Race.Direction.READ, 8_000_000, DataHubServer::holding, readers()),
        // So few that every shard falls idle between two of them, which is the slowest case.
        new Race(
            "DataHub", Race.Direction.MIRROR, 400, DataHubServer::mirroring, List.of(mirror())));
  }

  /** The rows have a primary key, so ours routes by it and keeps its order. No peer does that. */
  private static List<Contender> writers() {
    return List.of(
        Contender.ours(Service.DATAHUB, trial -> writing(trial, topic(trial))),
        Contender.program("SDK by hand, 1 MB batches", SdkWrite.class),
        Contender.program("SDK by hand, 1,000 records", SdkWrite.SmallBatches.class),
        Contender.seaTunnel(
                "SeaTunnel 2.3.4",
                SEATUNNEL,
                trial -> writing(trial, topic(trial).with("timeout", 3000).with("retryTimes", 3)))
            .withMaxRows(200),
        Contender.ceiling());
  }

  private static List<Contender> readers() {
    return List.of(
        Contender.ours(
            Service.DATAHUB,
            trial -> reading(trial, topic(trial).withSchema(trial.rows().shape().rowType()))),
        Contender.program("SDK by hand", SdkRead.class));
  }

  private static Contender mirror() {
    return Contender.ours(
            Service.DATAHUB,
            trial ->
                new Job()
                    .flow(topic(trial), topic(trial).with("partition_keys", List.of("id")))
                    .env("job.mode", "STREAMING")
                    .env("checkpoint.interval", 2000)
                    .env("job.retry.times", 0))
        .withEnding("NoSuchTopic");
  }

  private static Block topic(Trial trial) {
    return new Block(
        PLUGIN,
        Map.of(
            "endpoint",
            trial.url(),
            "accessId",
            "dummy",
            "accessKey",
            "dummy",
            "project",
            DataHubServer.PROJECT,
            "topic",
            DataHubServer.TOPIC));
  }
}
