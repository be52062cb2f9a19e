package io.cloudconnectors.bench;

import io.cloudconnectors.e2e.Outcome;
import io.cloudconnectors.e2e.Project;
import io.cloudconnectors.testkit.Receipt;
import io.cloudconnectors.testkit.Rows;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;

/** A server with its rows, on which contenders are timed one at a time. */
final class Track implements Closeable {
  private static final Pattern HEAP_AFTER_COLLECTION = Pattern.compile("->(\\d+)M\\(");

  private final Race race;
  private final Rows rows;
  private final Calls calls;
  private final Server server;
  private final Receipt expected = new Receipt();

  Track(Race race, Rows rows, Duration latency) throws IOException {
    this.race = race;
    this.rows = rows;
    calls = new Calls(latency);
    server = race.server().open(rows, calls);
    for (long number = 0; number < rows.count(); number++) {
      expected.add(rows.row(number).getFields());
    }
  }

  Result time(Contender contender, List<String> flags) throws IOException, InterruptedException {
    Trial trial = new Trial(rows, server.port(), Project.scratch("trial"));
    Path gcLog = trial.folder().resolve("gc.txt");
    CpuTimeline clientCpu = new CpuTimeline();
    CpuTimeline serverCpu = new CpuTimeline();
    Outcome outcome =
        contender
            .starter()
            .jvm(trial)
            .flags(flags)
            .flags(List.of("-Xlog:gc:file=" + gcLog))
            .run(
                process -> {
                  clientCpu.sample(process.toHandle());
                  serverCpu.sample(ProcessHandle.current());
                })
            .orThrow();

    long from = calls.takeFirstMillis();
    long to = calls.takeLastMillis();
    Verdict verdict;
    if (race.direction() == Race.Direction.READ || contender.role() == Contender.Role.CEILING) {
      // A read ends with its last row, not its last call: fetching ahead is not reading.
      Receipt receipt = trial.recording().receipt();
      from = Math.min(from, receipt.firstMillis());
      to = receipt.lastMillis();
      verdict = judge(receipt);
    } else {
      verdict = server.audit();
    }
    return new Result(
        rows.count(),
        rows.count() * 1e3 / Math.max(1, to - from),
        clientCpu.nanosBetween(from, to) / 1e3 / rows.count(),
        serverCpu.nanosBetween(from, to) / 1e3 / rows.count(),
        peakHeapMegabytes(gcLog),
        outcome.took().toMillis() / 1e3,
        verdict);
  }

  private Verdict judge(Receipt receipt) {
    if (receipt.count() != expected.count()) {
      return Verdict.WRONG_COUNT;
    }
    return receipt.checksum() == expected.checksum() ? Verdict.EXACT : Verdict.WRONG_VALUES;
  }

  private static int peakHeapMegabytes(Path gcLog) throws IOException {
    return HEAP_AFTER_COLLECTION
        .matcher(Files.readString(gcLog))
        .results()
        .mapToInt(match -> Integer.parseInt(match.group(1)))
        .max()
        .orElse(0);
  }

  @Override
  public void close() throws IOException {
    server.close();
  }
}
