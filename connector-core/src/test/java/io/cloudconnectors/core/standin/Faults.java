package io.cloudconnectors.core.standin;

import java.io.Serializable;
import lombok.With;

/**
 * How a stand-in mistreats data calls. Rates are chances from 0 to 1.
 *
 * @param maxDelayMillis a call waits for up to this long before it is applied, and its reply again
 * @param throttleRate a whole call is refused with the service's throttling error
 * @param partialRate an entry of a batch is not applied, and is reported as one to send again
 * @param errorRate a whole call fails, unapplied, with a passing server error
 * @param dropRate a call is applied and its reply is cut; a streamed read is cut part-way
 * @param lateMillis unless it is 0, the first write is cut unanswered, and applied so much later
 * @param entriesPerSecond unless it is 0, entries beyond this rate are left to be sent again
 * @param stalled calls are neither applied nor answered until other faults are set
 * @param down every connection is closed and new ones are refused until other faults are set
 * @param describeDenied the account may read and write rows and nothing else
 * @param poisonId a write of the ledger row with this id is rejected for its content; empty for
 *     none
 */
@With
public record Faults(
    long seed,
    int maxDelayMillis,
    double throttleRate,
    double partialRate,
    double errorRate,
    double dropRate,
    int lateMillis,
    int entriesPerSecond,
    boolean stalled,
    boolean down,
    boolean describeDenied,
    String poisonId)
    implements Serializable {
  public static final Faults NONE = new Faults(0, 0, 0, 0, 0, 0, 0, 0, false, false, false, "");

  /** A little of everything that passes. */
  public static Faults rough(long seed) {
    return new Faults(seed, 8, 0.05, 0.1, 0.03, 0.03, 0, 0, false, false, false, "");
  }
}
