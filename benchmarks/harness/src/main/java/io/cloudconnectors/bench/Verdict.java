package io.cloudconnectors.bench;

/** What a trial did to its rows, from best to worst. */
public enum Verdict {
  EXACT,
  WRONG_VALUES,
  WRONG_COUNT
}
