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
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;

/** A server with its rows, on which contenders are timed one at a time. */
final class Track implements Closeable {
  private static final Pattern HEAP_AFTER_COLLECTION = Pattern.compile("->(\\d+)M\\(");

  private static final Pattern VERIFIED =
      Pattern.compile("(?m)^([\\d:.]{12}) .*Summary of .*\\R  Verified: of ([\\d,]+)");

  private final Race race;
  private final Rows rows;
  private final Calls calls;
  private final Server server;
  private final Map<Object, Receipt> expected = new HashMap<>();

  Track(Race race, Rows rows, Calls calls) throws IOException {
    this.race = race;
    this.rows = rows;
    this.calls = calls;
    server = race.server().open(rows, calls);
  }

  private Receipt expectedOf(Contender contender) {
    return expected.computeIfAbsent(
        contender.readAs(),
        unseen -> {
          Receipt receipt = new Receipt();
          SeaTunnelRowType type = rows.shape().rowType();
          for (long number = 0; number < rows.count(); number++) {
            receipt.add(contender.readAs().apply(type, rows.row(number)));
          }
          return receipt;
        });
  }

  Result time(Contender contender, List<String> flags) throws IOException, InterruptedException {
    Trial trial =
        new Trial(rows, server.port(), Project.scratch("trial"), calls.allowance().rowsPerSecond());
    Path gcLog = trial.folder().resolve("gc.txt");
    CpuTimeline clientCpu = new CpuTimeline();
    CpuTimeline serverCpu = new CpuTimeline();
    Outcome outcome =
        contender
            .starter()
            .jvm(trial)
            .flags(flags)
            .flags(List.of("-Xlog:gc:file=" + gcLog))
            .run(process -> {
              clientCpu.sample(process.toHandle());
              serverCpu.sample(ProcessHandle.current());
            });
    if (contender.ending() == null || !outcome.log().contains(contender.ending())) {
      outcome.orThrow();
    }
    System.out.print(server.endTrial());

    long from = calls.takeFirstMillis();
    long to = calls.takeLastMillis();
    System.out.print(calls.allowance().endTrial(rows.count(), (to - from) / 1e3));
    Verdict verdict;
    if (contender.role() == Contender.Role.CONSOLE) {
      long logged = outcome.log().lines().filter(line -> line.contains(" rowIndex=")).count();
      verdict = logged == rows.count() ? Verdict.EXACT : Verdict.WRONG_COUNT;
    } else if (contender.role() == Contender.Role.VERIFY) {
      // It ends with its verdict, after the scan for rows that only the table has.
      MatchResult summary = VERIFIED.matcher(outcome.log()).results().findFirst().orElseThrow();
      to =
          from
              + Math.floorMod(
                  Duration.between(
                          LocalTime.ofInstant(Instant.ofEpochMilli(from), ZoneId.systemDefault()),
                          LocalTime.parse(summary.group(1)))
                      .toMillis(),
                  Duration.ofDays(1).toMillis());
      verdict =
          Long.parseLong(summary.group(2).replace(",", "")) == rows.keys()
              ? Verdict.EXACT
              : Verdict.WRONG_COUNT;
    } else if (race.direction().isRead() || contender.role() == Contender.Role.CEILING) {
      // A read ends with its last row, not its last call: fetching ahead is not reading.
      Receipt receipt = trial.recording().receipt();
      from = Math.min(from, receipt.firstMillis());
      to = receipt.lastMillis();
      verdict = judge(receipt, expectedOf(contender));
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

  void forgetTrial() {
    calls.takeFirstMillis();
    calls.takeLastMillis();
    server.audit();
    server.endTrial();
  }

  private static Verdict judge(Receipt receipt, Receipt expected) {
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
