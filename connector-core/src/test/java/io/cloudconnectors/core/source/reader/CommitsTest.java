package io.cloudconnectors.core.source.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.core.report.BadRowPolicy;
import io.cloudconnectors.core.source.Cursor;
import io.cloudconnectors.core.source.SourceSession;
import io.cloudconnectors.core.source.SourceTable;
import io.cloudconnectors.core.source.Split;
import io.cloudconnectors.core.source.ValueLimits;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.junit.jupiter.api.Test;

class CommitsTest {
  private final List<String> committed = new CopyOnWriteArrayList<>();
  private final List<Exception> failures = new CopyOnWriteArrayList<>();
  private final Commits commits =
      new Commits(
          new ReadPlan(
              "test",
              Map.of("t", new Table()),
              Map.of(),
              RetryPolicy.within(60_000, "read_timeout_ms"),
              BadRowPolicy.FAIL),
          "job");

  private void move(String shard, int position) {
    commits.moved(
        Split.of(shard, new byte[0]).withTable("t").withPosition(new byte[] {(byte) position}));
  }

  @Test
  void onlyWhatACompletedCheckpointHoldsIsCommitted() {
    move("a", 1);
    move("b", 1);
    commits.snapshot(1);
    move("a", 2);
    commits.snapshot(2);
    move("a", 3);
    commits.snapshot(3);
    move("b", 4);
    commits.completed(2);
    commits.close();

    assertThat(committed).containsExactlyInAnyOrder("a@2", "b@1");
  }

  @Test
  void aPassingFailureIsRiddenOutAndAnyOtherFailsTheReader() {
    failures.addAll(List.of(new IOException("busy"), new IllegalStateException("denied")));
    move("a", 1);
    commits.snapshot(1);
    commits.completed(1);
    commits.close();

    assertThatThrownBy(commits::check).hasMessageContainingAll("commit the positions", "denied");
  }

  private final class Table implements SourceTable, SourceSession {
    @Override
    public void commit(List<Split> splits) throws IOException {
      Exception failure = failures.isEmpty() ? null : failures.remove(0);
      if (failure instanceof IOException passing) {
        throw passing;
      } else if (failure instanceof RuntimeException lasting) {
        throw lasting;
      }
      splits.forEach(split -> committed.add(split.name() + "@" + split.position()[0]));
    }

    @Override
    public boolean commits() {
      return true;
    }

    @Override
    public String name() {
      return "table t";
    }

    @Override
    public SourceSession open() {
      return this;
    }

    @Override
    public ValueLimits limits() {
      return new ValueLimits(1000, ValueLimits.NANOSECONDS);
    }

    @Override
    public CatalogTable produced() {
      throw new UnsupportedOperationException();
    }

    @Override
    public List<Split> splits(int parallelism) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Cursor cursor(Split split) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void close() {}
  }
}
