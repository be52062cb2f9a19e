package io.cloudconnectors.core.sink.runtime;

import io.cloudconnectors.core.engine.ZetaCluster;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.report.Figures;
import io.cloudconnectors.core.report.Summary;
import io.cloudconnectors.core.report.Tally;
import io.cloudconnectors.core.sink.SinkMode;
import io.cloudconnectors.core.verify.VerifiableTable;
import io.cloudconnectors.core.verify.runtime.Outcome;
import java.util.Arrays;
import java.util.Collections;
import java.util.concurrent.ConcurrentMap;
import lombok.RequiredArgsConstructor;

/**
 * Logs what a whole job has done with one table, and fails a verify job that has found a
 * difference.
 */
@RequiredArgsConstructor
final class Conclusion {
  private static final String FAILURES = "cloud-connectors-failures";

  private final PipelineSink sink;

  void draw(Tally tally) {
    SinkMode mode = sink.settings().mode();
    String table = sink.table().name();
    boolean whole = tally.get(Tally.Count.UNFINISHED_TASKS) == 0;
    if (mode == SinkMode.WRITE) {
      Summary.log(table, "wrote", tally, Collections.emptyList());
    } else if (mode == SinkMode.DRY_RUN) {
      Summary.log(
          table,
          "a dry run encoded",
          tally,
          DryRun.of(sink.table(), sink.settings()).forecast(tally));
    } else if (whole) {
      judge(new Outcome((VerifiableTable) sink.table(), sink.verifyOptions(), tally), tally);
    } else {
      Summary.log(table, "compared", tally, Collections.emptyList());
    }
  }

  private void judge(Outcome outcome, Tally tally) {
    String table = sink.table().name();
    if (sink.settings().mode() == SinkMode.REPAIR) {
      String reports = tally.reports().isEmpty() ? "" : "; see " + Figures.files(tally.reports());
      Summary.log(
          table,
          "compared",
          tally,
          Arrays.asList(
              "Found " + outcome.counts() + reports + ".",
              "Wrote "
                  + Figures.count(tally.get(Tally.Count.REPAIRED_ROWS), "row")
                  + " to repair it."));
      return;
    }
    Summary.log(
        table,
        "compared",
        tally,
        Collections.singletonList(
            (outcome.isFailure() ? "Not verified: " : "Verified: ") + outcome.counts() + "."));
    if (outcome.isFailure()) {
      String reason =
          table + " is not as the job would write it: " + outcome.counts() + outcome.advice();
      ConcurrentMap<String, String> failures = ZetaCluster.map(FAILURES);
      if (failures != null) {
        failures.put(sink.run(), reason);
        ZetaCluster.expireInADay(failures, sink.run());
      }
      throw ConnectorException.notVerified(reason);
    }
  }

  /**
   * Zeta starts a failed job again, three times by default. That would read everything anew, only
   * to find the same.
   */
  void repeatFailure() {
    ConcurrentMap<String, String> failures =
        sink.settings().mode() == SinkMode.VERIFY ? ZetaCluster.map(FAILURES) : null;
    String reason = failures == null ? null : failures.get(sink.run());
    if (reason != null) {
      throw ConnectorException.notVerified(reason);
    }
  }
}
