package io.cloudconnectors.core.sink.runtime;

import io.cloudconnectors.core.engine.EngineFeatures;
import io.cloudconnectors.core.sink.Upstream;
import java.io.Serializable;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.configuration.ReadonlyConfig;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/**
 * Picks out the rows of a sink's siblings, which are the sinks that the same block of the job has
 * for its other tables, where the engine does not join them into one.
 *
 * <p>In a job with several sources, Zeta 2.3.4 then sends every table's rows to each of those
 * sinks. A label that is merely not ours proves nothing, since many sources set none or a stale
 * one; only a sibling's label does. The engine builds all of a block's sinks from the same options
 * before it ships any, which is how they learn of each other.
 */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
@SuppressWarnings("serial") // Its collections are the JDK's, which are serializable.
final class SiblingTableFilter implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final Map<ReadonlyConfig, Set<String>> BLOCKS =
      Collections.synchronizedMap(new WeakHashMap<>());

  private final String own;
  private final Set<String> all;

  static SiblingTableFilter join(ReadonlyConfig block, Upstream upstream) {
    String own = upstream.path().toString();
    if (EngineFeatures.CURRENT.joinsSinksOfSeveralTables()) {
      return new SiblingTableFilter(own, Collections.emptySet());
    }
    Set<String> all = BLOCKS.computeIfAbsent(block, key -> ConcurrentHashMap.newKeySet());
    all.add(own);
    return new SiblingTableFilter(own, all);
  }

  /** Whether the row is another sink's to write. */
  boolean isForSibling(SeaTunnelRow row) {
    String label = row.getTableId();
    return all.size() > 1 && label != null && !own.equals(label) && all.contains(label);
  }
}
