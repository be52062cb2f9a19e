package io.cloudconnectors.bigtable.sink;

import com.google.bigtable.admin.v2.ColumnFamily;
import com.google.bigtable.admin.v2.GcRule;
import io.cloudconnectors.bigtable.client.TableDefinition;
import io.cloudconnectors.bigtable.codec.FamilyNotes;
import io.cloudconnectors.bigtable.codec.GcRules;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.sink.Upstream;
import java.io.Serializable;
import java.util.Collections;
import java.util.Map;
import lombok.AccessLevel;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** Which garbage-collection rule and type each family gets that the sink creates. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
@SuppressWarnings("serial") // Its collections are the JDK's, which are serializable.
final class NewFamilies implements Serializable {
  private static final long serialVersionUID = 1L;

  private final @Nullable GcRule given;

  /** The families of the table of which the job makes an exact copy. */
  @Getter private final Map<String, ColumnFamily> copied;

  private final GcRule otherwise;

  /**
   * A job that gives no versions would let its rows grow with every update, so it keeps only one.
   */
  static NewFamilies from(JobOptions options, Upstream upstream, boolean cellMode) {
    String rule = options.find(BigtableSinkFactory.GC_RULE);
    try {
      return new NewFamilies(
          rule == null ? null : GcRules.parse(rule),
          cellMode ? FamilyNotes.notedIn(upstream.notes()) : Collections.emptyMap(),
          cellMode || options.has(BigtableSinkFactory.VERSION_COLUMN)
              ? GcRules.KEEP_ALL
              : GcRules.ONE_VERSION);
    } catch (BadValueException e) {
      throw options.invalid("option gc_rule " + e.getMessage());
    }
  }

  /** The table is the one that a new one replaces, if there is one. */
  ColumnFamily define(String family, TableDefinition replaced) {
    ColumnFamily model = copied.getOrDefault(family, replaced.columnFamilies().get(family));
    GcRule rule = given != null ? given : model != null ? model.getGcRule() : otherwise;
    ColumnFamily.Builder defined = model == null ? ColumnFamily.newBuilder() : model.toBuilder();
    return (rule.equals(GcRules.KEEP_ALL) ? defined.clearGcRule() : defined.setGcRule(rule))
        .build();
  }

  /** The family as the table has it, or will get it. */
  ColumnFamily inEffect(String family, TableDefinition table) {
    return table.families().contains(family)
        ? table.family(family)
        : define(family, TableDefinition.MISSING);
  }

  /**
   * The rule of the family that is in effect. That of an exact copy's origin does not count,
   * because the origin too shows expired cells until it comes to delete them.
   */
  GcRule ruleUnlessCopied(String family, ColumnFamily inEffect) {
    ColumnFamily origin = copied.get(family);
    return origin != null && origin.getGcRule().equals(inEffect.getGcRule())
        ? GcRules.KEEP_ALL
        : inEffect.getGcRule();
  }
}
