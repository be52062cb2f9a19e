package io.cloudconnectors.core.sink.runtime;

import io.cloudconnectors.core.report.Tally;
import java.util.Collections;
import java.util.List;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.sink.SinkAggregatedCommitter;

/**
 * Brings the tasks' tallies together at the end of a batch job on Flink or Spark, which commit only
 * then.
 */
@RequiredArgsConstructor
final class TallyCommitter implements SinkAggregatedCommitter<Tally, Tally> {
  private static final long serialVersionUID = 1L;

  private final PipelineSink sink;

  @Override
  public Tally combine(List<Tally> tallies) {
    return Tally.sum(tallies);
  }

  @Override
  public List<Tally> commit(List<Tally> tallies) {
    Tally all = Tally.sum(tallies);
    if (all.get(Tally.Count.TASKS) > 0) {
      new Conclusion(sink).draw(all);
    }
    return Collections.emptyList();
  }

  @Override
  public void abort(List<Tally> tallies) {}

  @Override
  public void close() {}
}
