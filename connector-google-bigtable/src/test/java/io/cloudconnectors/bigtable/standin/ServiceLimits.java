package io.cloudconnectors.bigtable.standin;

import com.google.bigtable.admin.v2.ColumnFamily;
import com.google.bigtable.admin.v2.GcRule;
import com.google.bigtable.admin.v2.ModifyColumnFamiliesRequest;
import com.google.bigtable.admin.v2.Type;
import com.google.bigtable.v2.MutateRowsRequest;
import com.google.bigtable.v2.Mutation;
import com.google.bigtable.v2.ReadRowsRequest;
import com.google.bigtable.v2.RowFilter;
import com.google.bigtable.v2.RowRange;
import com.google.bigtable.v2.TimestampRange;
import com.google.protobuf.ByteString;
import com.google.protobuf.util.Durations;
import io.grpc.Status;
import java.util.Map;

/** What Bigtable refuses and its emulator lets through. Each check throws the service's status. */
final class ServiceLimits {
  private static final int KEY_BYTES = 4 << 10;
  private static final int QUALIFIER_BYTES = 16 << 10;
  private static final int CELL_BYTES = 100 << 20;
  private static final int MUTATIONS = 100_000;
  private static final int FILTER_BYTES = 20_480;
  private static final int FILTER_DEPTH = 20;
  private static final int GC_RULE_BYTES = 500;
  private static final int READ_REQUEST_BYTES = 512 << 10;

  private ServiceLimits() {}

  static void check(MutateRowsRequest request) {
    require(request.getEntriesCount() > 0, "No mutations provided");
    int mutations = 0;
    for (MutateRowsRequest.Entry entry : request.getEntriesList()) {
      require(entry.getMutationsCount() > 0, "No mutations provided");
      mutations += entry.getMutationsCount();
    }
    require(mutations <= MUTATIONS, "Too many mutations: " + mutations);
  }

  static void check(MutateRowsRequest.Entry entry, Map<String, ColumnFamily> families) {
    require(!entry.getRowKey().isEmpty(), "Row keys must be non-empty");
    require(entry.getRowKey().size() <= KEY_BYTES, "Row key is too long");
    for (Mutation mutation : entry.getMutationsList()) {
      switch (mutation.getMutationCase()) {
        case SET_CELL -> {
          Mutation.SetCell cell = mutation.getSetCell();
          require(
              !checkColumn(cell.getFamilyName(), cell.getColumnQualifier(), families)
                  .hasValueType(),
              "SetCell is not supported on an aggregate family");
          require(cell.getValue().size() <= CELL_BYTES, "Cell value is too large");
          checkTimestamp(cell.getTimestampMicros());
        }
        case MERGE_TO_CELL -> {
          Mutation.MergeToCell cell = mutation.getMergeToCell();
          require(
              checkColumn(cell.getFamilyName(), cell.getColumnQualifier().getRawValue(), families)
                  .hasValueType(),
              "MergeToCell needs an aggregate family");
          require(cell.getColumnQualifier().hasRawValue(), "The qualifier must be a raw_value");
          require(
              cell.getTimestamp().hasRawTimestampMicros(),
              "The timestamp must be a raw_timestamp_micros");
          require(
              cell.getInput().getRawValue().size() == Long.BYTES,
              "The input does not fit the state type");
          checkTimestamp(cell.getTimestamp().getRawTimestampMicros());
        }
        case DELETE_FROM_COLUMN -> {
          Mutation.DeleteFromColumn column = mutation.getDeleteFromColumn();
          checkColumn(column.getFamilyName(), column.getColumnQualifier(), families);
          check(column.getTimeRange());
        }
        case DELETE_FROM_ROW -> {}
        case DELETE_FROM_FAMILY ->
            checkColumn(mutation.getDeleteFromFamily().getFamilyName(), ByteString.EMPTY, families);
        default ->
            throw Status.UNIMPLEMENTED
                .withDescription("The stand-in has no rules for " + mutation.getMutationCase())
                .asRuntimeException();
      }
    }
  }

  static void check(ModifyColumnFamiliesRequest request) {
    require(request.getModificationsCount() > 0, "No modifications provided");
    request.getModificationsList().forEach(change -> check(change.getId(), change.getCreate()));
  }

  static void check(String name, ColumnFamily family) {
    checkFamilyName(name);
    require(family.getGcRule().getSerializedSize() <= GC_RULE_BYTES, "The GC rule is too large");
    check(family.getGcRule());
    Type type = family.getValueType();
    require(
        !family.hasValueType() || type.getAggregateType().hasInputType(),
        "A value type must be an aggregate with an input type");
    require(!type.getAggregateType().hasStateType(), "state_type is output only");
  }

  private static void check(GcRule rule) {
    require(
        !rule.hasMaxAge() || Durations.toMillis(rule.getMaxAge()) >= 1,
        "max_age must be at least one millisecond");
    rule.getUnion().getRulesList().forEach(ServiceLimits::check);
    rule.getIntersection().getRulesList().forEach(ServiceLimits::check);
  }

  private static void checkFamilyName(String name) {
    require(name.matches("[-_.a-zA-Z0-9]{1,64}"), "Invalid id for collection columnFamilies");
  }

  static void check(ReadRowsRequest request) {
    require(request.getSerializedSize() <= READ_REQUEST_BYTES, "Request is too large");
    require(request.getFilter().getSerializedSize() <= FILTER_BYTES, "Row filter is too large");
    require(request.getRowsLimit() >= 0, "rows_limit must not be negative");
    check(request.getFilter(), 1);
    request.getRows().getRowRangesList().forEach(ServiceLimits::check);
  }

  private static void check(RowRange range) {
    ByteString first =
        range.hasStartKeyOpen()
            ? range.getStartKeyOpen().concat(ByteString.copyFrom(new byte[1]))
            : range.getStartKeyClosed();
    ByteString end = range.getEndKeyOpen();
    require(
        end.isEmpty() || ByteString.unsignedLexicographicalComparator().compare(first, end) < 0,
        "Error in field 'row_ranges': start_key must be less than end_key");
  }

  /** Returns whether the filter applies a label. */
  private static boolean check(RowFilter filter, int depth) {
    require(depth <= FILTER_DEPTH, "Row filter is nested too deeply");
    require(
        !filter.hasApplyLabelTransformer()
            || filter.getApplyLabelTransformer().matches("[a-z0-9-]{1,15}"),
        "Invalid label");
    long inChain =
        filter.getChain().getFiltersList().stream().filter(step -> check(step, depth + 1)).count();
    long inBranches =
        filter.getInterleave().getFiltersList().stream()
            .filter(branch -> check(branch, depth + 1))
            .count();
    require(inChain <= 1, "A chain may apply only one label");
    check(filter.getTimestampRangeFilter());
    // data.proto, RowFilter.family_name_regex_filter: no colon, even as the pattern's own syntax.
    require(
        !filter.getFamilyNameRegexFilter().contains(":"),
        "A family's pattern must not hold a colon");
    return filter.hasApplyLabelTransformer() || inChain + inBranches > 0;
  }

  private static void check(TimestampRange range) {
    checkTimestamp(range.getStartTimestampMicros());
    checkTimestamp(range.getEndTimestampMicros());
  }

  private static ColumnFamily checkColumn(
      String family, ByteString qualifier, Map<String, ColumnFamily> families) {
    checkFamilyName(family);
    if (!families.containsKey(family)) {
      throw Status.NOT_FOUND
          .withDescription("Requested column family not found")
          .asRuntimeException();
    }
    require(qualifier.size() <= QUALIFIER_BYTES, "Column qualifier is too long");
    return families.get(family);
  }

  private static void checkTimestamp(long micros) {
    require(
        micros >= 0 && micros % 1000 == 0,
        "Timestamp granularity mismatch. Expected a multiple of 1000, but got " + micros);
  }

  private static void require(boolean holds, String message) {
    if (!holds) {
      throw Status.INVALID_ARGUMENT.withDescription(message).asRuntimeException();
    }
  }
}
