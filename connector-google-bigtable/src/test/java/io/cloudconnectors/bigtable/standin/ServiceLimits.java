package io.cloudconnectors.bigtable.standin;

import com.google.bigtable.v2.MutateRowsRequest;
import com.google.bigtable.v2.Mutation;
import com.google.bigtable.v2.ReadRowsRequest;
import com.google.bigtable.v2.RowFilter;
import com.google.bigtable.v2.RowRange;
import com.google.bigtable.v2.TimestampRange;
import com.google.protobuf.ByteString;
import io.grpc.Status;
import java.util.Set;

/** What Bigtable refuses and its emulator lets through. Each check throws the service's status. */
final class ServiceLimits {
  private static final int KEY_BYTES = 4 << 10;
  private static final int QUALIFIER_BYTES = 16 << 10;
  private static final int CELL_BYTES = 100 << 20;
  private static final int MUTATIONS = 100_000;
  private static final int FILTER_BYTES = 20_480;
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

  static void check(MutateRowsRequest.Entry entry, Set<String> families) {
    require(!entry.getRowKey().isEmpty(), "Row keys must be non-empty");
    require(entry.getRowKey().size() <= KEY_BYTES, "Row key is too long");
    for (Mutation mutation : entry.getMutationsList()) {
      if (mutation.hasSetCell()) {
        Mutation.SetCell cell = mutation.getSetCell();
        checkColumn(cell.getFamilyName(), cell.getColumnQualifier(), families);
        require(cell.getValue().size() <= CELL_BYTES, "Cell value is too large");
        checkTimestamp(cell.getTimestampMicros());
      } else if (mutation.hasDeleteFromColumn()) {
        Mutation.DeleteFromColumn column = mutation.getDeleteFromColumn();
        checkColumn(column.getFamilyName(), column.getColumnQualifier(), families);
        check(column.getTimeRange());
      } else if (mutation.hasDeleteFromFamily()) {
        checkColumn(mutation.getDeleteFromFamily().getFamilyName(), ByteString.EMPTY, families);
      }
    }
  }

  static void check(ReadRowsRequest request) {
    require(request.getSerializedSize() <= READ_REQUEST_BYTES, "Request is too large");
    require(request.getFilter().getSerializedSize() <= FILTER_BYTES, "Row filter is too large");
    check(request.getFilter());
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

  private static void check(RowFilter filter) {
    filter.getChain().getFiltersList().forEach(ServiceLimits::check);
    filter.getInterleave().getFiltersList().forEach(ServiceLimits::check);
    check(filter.getTimestampRangeFilter());
    // data.proto, RowFilter.family_name_regex_filter: no colon, even as the pattern's own syntax.
    require(
        !filter.getFamilyNameRegexFilter().contains(":"),
        "A family's pattern must not hold a colon");
  }

  private static void check(TimestampRange range) {
    checkTimestamp(range.getStartTimestampMicros());
    checkTimestamp(range.getEndTimestampMicros());
  }

  private static void checkColumn(String family, ByteString qualifier, Set<String> families) {
    if (!families.contains(family)) {
      throw Status.NOT_FOUND
          .withDescription("Requested column family not found")
          .asRuntimeException();
    }
    require(qualifier.size() <= QUALIFIER_BYTES, "Column qualifier is too long");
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
