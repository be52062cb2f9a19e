package io.cloudconnectors.core.sink;

import java.util.Arrays;
import java.util.List;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/** The entries of one request, all of one lane, and what became of each. */
public final class Batch {
  private static final Outcome UNANSWERED = Outcome.retry("the reply did not account for the row");

  @Getter private final @Nullable Object lane;
  @Getter private final List<Entry> entries;

  /** The chain that each entry was taken from. */
  final List<Chain> chains;

  final Load load;
  final long sentAt;

  /** When the longest-waiting of these entries was first sent. */
  final long firstSentAt;

  double estimatedUnits;
  double consumedUnits;

  private final Outcome[] outcomes;

  Batch(
      @Nullable Object lane,
      List<Entry> entries,
      List<Chain> chains,
      Load load,
      long firstSentAt,
      long now) {
    this.lane = lane;
    this.entries = entries;
    this.chains = chains;
    this.load = load;
    this.sentAt = now;
    this.firstSentAt = firstSentAt;
    this.outcomes = new Outcome[entries.size()];
    reportAll(UNANSWERED);
  }

  /** The sum of the entries' lengths. */
  public int bytes() {
    return (int) load.bytes;
  }

  /** The index after the last entry of the run that begins at this one. */
  @SuppressWarnings("ReferenceEquality") // Entries without a key have a chain each.
  public int endOfRun(int index) {
    int end = index + 1;
    while (end < chains.size() && chains.get(end) == chains.get(index)) {
      end++;
    }
    return end;
  }

  /** An entry with no outcome reported is sent again. */
  public void report(int index, Outcome outcome) {
    outcomes[index] = outcome;
  }

  public void reportAll(Outcome outcome) {
    Arrays.fill(outcomes, outcome);
  }

  /** What the request cost, if the service says. */
  public void consumed(double units) {
    consumedUnits = units;
  }

  /** The outcomes in sum. */
  static final class Verdict {
    final Load stored = new Load();
    boolean throttled;
    boolean faltered;
  }

  Verdict verdict() {
    Verdict verdict = new Verdict();
    verdict.stored.add(load);
    for (int i = 0; i < outcomes.length; i++) {
      Outcome.Kind kind = outcomes[i].kind();
      if (kind != Outcome.Kind.STORED) {
        verdict.stored.remove(entries.get(i));
      }
      verdict.throttled |= kind == Outcome.Kind.THROTTLED;
      verdict.faltered |= kind == Outcome.Kind.RETRY || kind == Outcome.Kind.POSTPONED;
    }
    return verdict;
  }

  Outcome outcome(int index) {
    return outcomes[index];
  }
}
