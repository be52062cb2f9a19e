package io.cloudconnectors.bench.dynamodb;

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
import java.util.stream.Stream;

/** Writing to DynamoDB, scanning it, and following its changes. */
public final class DynamoDbSuite implements Suite {
  private static final String PLUGIN = "AmazonDynamodb";
  private static final Plugin SEATUNNEL =
      new Plugin(
          Project.ROOT.resolve(
              "benchmarks/dynamodb/target/dependency/connector-amazondynamodb-2.3.4.jar"),
          List.of(PLUGIN));

  @Override
  public List<Race> races() {
    return List.of(
        new Race(
            "DynamoDB",
            Race.Direction.WRITE,
            2_000_000,
            DynamoDbServer::expecting,
            Stream.concat(writers().stream(), WriteModes.all().stream()).toList()),
        new Race(
            "DynamoDB",
            Race.Direction.COPY,
            1_000_000,
            DynamoDbServer::copying,
            WriteModes.copies()),
        new Race(
            "DynamoDB",
            Race.Direction.READ,
            5_000_000,
            DynamoDbServer::holding,
            Stream.concat(readers().stream(), ReadModes.all().stream()).toList()),
        new Race(
            "DynamoDB",
            Race.Direction.STREAM,
            2_000_000,
            DynamoDbServer::streaming,
            List.of(
                following(trial -> reading(trial, changes(trial))),
                Contender.program("SDK, a thread a shard", SdkStream.class))),
        new Race(
            "DynamoDB",
            Race.Direction.EXPORT,
            4_000_000,
            ExportServer::new,
            List.of(
                Contender.ours(
                    Service.DYNAMODB,
                    trial ->
                        reading(
                            trial,
                            source(trial)
                                .with("read_mode", "export")
                                .with(
                                    "export_path",
                                    "s3://" + ExportServer.BUCKET + "/" + ExportServer.FOLDER))),
                Contender.program("SDK, gzip and Jackson", SdkExport.class))),
        // So few that every shard falls idle between two of them, which is the slowest case.
        new Race(
            "DynamoDB",
            Race.Direction.MIRROR,
            400,
            DynamoDbServer::mirroring,
            List.of(following(trial -> new Job().flow(changes(trial), table(trial))))));
  }

  private static List<Contender> writers() {
    return List.of(
        Contender.ours(Service.DYNAMODB, trial -> writing(trial, table(trial))),
        Contender.program("Flink's sink", FlinkWrite.class),
        Contender.seaTunnel("SeaTunnel 2.3.4", SEATUNNEL, trial -> writing(trial, table(trial)))
            .withMaxRows(15_000),
        Contender.ceiling());
  }

  private static List<Contender> readers() {
    return List.of(
        Contender.ours(Service.DYNAMODB, trial -> reading(trial, source(trial))),
        Contender.program("SDK parallel scan", SdkScan.class),
        Contender.program("Beam's DynamoDBIO", BeamScan.class),
        Contender.seaTunnel(
                "SeaTunnel 2.3.4, tuned",
                SEATUNNEL,
                trial ->
                    reading(
                        trial,
                        source(trial)
                            .with("scan_item_limit", 1_000_000)
                            .with("parallel_scan_threads", SdkScan.SEGMENTS)
                            .with("parallelism", SdkScan.SEGMENTS)))
            .withMaxRows(2_000_000),
        Contender.seaTunnel(
                "SeaTunnel 2.3.4, defaults", SEATUNNEL, trial -> reading(trial, source(trial)))
            .withMaxRows(400));
  }

  private static Contender following(Contender.Jobs jobs) {
    return Contender.ours(
            Service.DYNAMODB,
            trial ->
                jobs.job(trial)
                    .env("job.mode", "STREAMING")
                    .env("checkpoint.interval", 2000)
                    .env("job.retry.times", 0))
        .withEnding("has been read to its end");
  }

  private static Block changes(Trial trial) {
    return source(trial).with("read_mode", "stream");
  }

  static Block source(Trial trial) {
    return table(trial).withSchema(trial.rows().shape().rowType());
  }

  static Block table(Trial trial) {
    return new Block(
        PLUGIN,
        Map.of(
            "url", trial.url(),
            "region", "us-east-1",
            "access_key_id", "dummy",
            "secret_access_key", "dummy",
            "table", DynamoDbServer.TABLE));
  }
}
