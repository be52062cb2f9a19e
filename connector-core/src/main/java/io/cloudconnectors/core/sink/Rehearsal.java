package io.cloudconnectors.core.sink;

import java.util.List;
import java.util.function.ToIntFunction;
import lombok.Builder;
import lombok.Value;

/**
 * How rows would go to a table once the save modes had been applied. Making one changes nothing,
 * and it holds no client.
 */
@Value
@Builder
public class Rehearsal {
  Encoder encoder;
  SinkSession.ChangelogMode changelog;

  /** See {@link SinkSession#keyFields}. */
  List<Integer> keyFields;

  /**
   * What a new table would have or an existing one gain, such as "the column families [cf]"; empty
   * for nothing.
   */
  String additions;

  /**
   * What an entry takes of the table's capacity. It throws a {@link BadValueException} if the
   * service would refuse the entry.
   */
  ToIntFunction<Entry> cost;

  /** What the cost is counted in, such as "write unit"; empty if the service has no name for it. */
  String costUnit;

  double costPerSecond;

  /** Where that rate comes from, such as "its 4 shards". */
  String capacity;
}
