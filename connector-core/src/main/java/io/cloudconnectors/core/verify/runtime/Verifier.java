package io.cloudconnectors.core.verify.runtime;

import io.cloudconnectors.core.concurrent.Ticker;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.report.Tally;
import io.cloudconnectors.core.sink.Batch;
import io.cloudconnectors.core.sink.BatchLimits;
import io.cloudconnectors.core.sink.Entry;
import io.cloudconnectors.core.sink.Sender;
import io.cloudconnectors.core.sink.buffer.PendingEntry;
import io.cloudconnectors.core.verify.Comparison;
import io.cloudconnectors.core.verify.Lookup;
import io.cloudconnectors.core.verify.VerifiableTable;
import io.cloudconnectors.core.verify.VerifyOptions;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Takes the place of a table's sender, and looks each entry up instead of writing it. The pipeline
 * keeps each key's entries in order, so the last one decides. In a repair, those that differ are
 * handed back to be written.
 */
public final class Verifier implements Sender, AutoCloseable {
  private final String table;
  private final Lookup lookup;
  private final boolean repairs;
  private final long recheckNanos;
  private final Tally tally;
  private final KeyTable verdicts = new KeyTable();
  private final Findings findings;
  private final Queue<PendingEntry> toRepair = new ConcurrentLinkedQueue<>();
  private boolean closed;

  /**
   * An entry to look up. It has the bytes of the write, since the stored row takes about as much.
   */
  private static final class Check extends Entry {
    final PendingEntry write;

    /** What an earlier look-up finds to differ is no finding yet. */
    final long finalAt;

    Check(PendingEntry write, long finalAt) {
      super(
          write.entry().key(),
          write.entry().bytes(),
          write.entry().mutations(),
          write.entry().supersedes());
      this.write = write;
      this.finalAt = finalAt;
    }
  }

  /** The task is like "AmazonDynamoDB verify". */
  public Verifier(
      VerifiableTable table, VerifyOptions options, boolean repairs, String task, Tally tally) {
    this.table = table.name();
    this.findings = new Findings(table.name(), task, options.reportDirectory());
    this.repairs = repairs;
    this.recheckNanos = TimeUnit.MILLISECONDS.toNanos(options.recheckMillis());
    this.tally = tally;
    this.lookup = table.openLookup();
  }

  /** The entry that goes through the pipeline in place of a write. */
  public PendingEntry check(PendingEntry write) {
    return new PendingEntry(
        new Check(write, recheckNanos == 0 ? Ticker.AT_ONCE : Ticker.now() + recheckNanos),
        write.deadLetter());
  }

  /** The next entry that is to be written, if there is one. */
  public @Nullable PendingEntry nextRepair() {
    return toRepair.poll();
  }

  @Override
  public BatchLimits limits() {
    return lookup.limits();
  }

  @Override
  public double unitsPerSecond() {
    return lookup.unitsPerSecond();
  }

  @Override
  public void send(Batch batch) throws IOException {
    List<Entry> writes =
        batch.entries().stream()
            .map(check -> ((Check) check).write.entry())
            .collect(Collectors.toList());
    long sentAt = Ticker.now();
    @Nullable Comparison[] comparisons = lookup.compare(writes, batch);
    Function<byte[], KeyHash> hasher = KeyHash.hasher();
    for (int i = 0; i < comparisons.length; i++) {
      Check check = (Check) batch.entries().get(i);
      Comparison comparison = comparisons[i];
      if (comparison == null) {
        batch.failed(
            i,
            new ServiceFailure(
                ServiceFailure.Kind.THROTTLED,
                "the service left the row out of its reply; the table may need more read capacity"));
      } else if (judge(
          hasher.apply(comparison.identity()), comparison, check.write, sentAt >= check.finalAt)) {
        batch.stored(i);
      } else {
        batch.postpone(i, check.finalAt);
        i = batch.endOfRun(i) - 1;
      }
    }
  }

  /** Returns false if the entry is to be looked up once more. */
  private synchronized boolean judge(
      KeyHash key, Comparison comparison, PendingEntry write, boolean isFinal) {
    if (closed) {
      throw new IllegalStateException("The sink is closed");
    }
    Verdict before = Verdict.unpacked(verdicts.get(key));
    // An earlier row of the key is being written, so what the table holds now says nothing.
    boolean followsRepair = repairs && before != null && before.isMendable();
    if (!followsRepair && !isFinal && !comparison.differences().isEmpty()) {
      return false;
    }
    try {
      Verdict after =
          before != null && (followsRepair || before.outlasts(comparison))
              ? before
              : verdict(key, comparison, before);
      if (repairs && after.isMendable()) {
        after =
            after.withPresent(
                comparison.expected() || comparison.precedence() == Comparison.Precedence.STORED);
        toRepair.add(write);
      }
      if (before != null) {
        before.count(key, tally, -1);
      }
      after.count(key, tally, 1);
      verdicts.put(key, after.packed());
      return true;
    } catch (IOException e) {
      throw cannotRecord(e);
    }
  }

  private Verdict verdict(KeyHash key, Comparison comparison, @Nullable Verdict before)
      throws IOException {
    Verdict.Finding finding = Verdict.findingOf(comparison);
    if (finding == Verdict.Finding.EQUAL) {
      return new Verdict(finding, comparison.present(), false, 0);
    }
    if (findings.report() != null) {
      tally.reportedIn(findings.report().toString());
    }
    boolean stale =
        comparison.precedence() == Comparison.Precedence.ENTRY
            || (before != null && before.stale());
    return new Verdict(
        finding,
        comparison.present(),
        stale && comparison.expected(),
        findings.add(key, comparison));
  }

  /** Writes the report. */
  @Override
  public void close() {
    lookup.close();
    synchronized (this) {
      closed = true;
      try {
        findings.publish((key, record) ->
            Objects.requireNonNull(Verdict.unpacked(verdicts.get(key))).record() == record);
      } catch (IOException e) {
        throw cannotRecord(e);
      } finally {
        findings.close();
        verdicts.close();
      }
    }
  }

  private ConnectorException cannotRecord(IOException cause) {
    return ConnectorException.failedCall(
        "Cannot record the comparison with "
            + table
            + ": "
            + cause
            + "; check the space in report_path and in java.io.tmpdir",
        cause);
  }
}
