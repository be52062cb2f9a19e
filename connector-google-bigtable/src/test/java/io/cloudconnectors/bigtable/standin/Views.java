package io.cloudconnectors.bigtable.standin;

import com.google.bigtable.v2.MutateRowsRequest;
import com.google.bigtable.v2.ReadRowsRequest;
import com.google.bigtable.v2.RowFilter;
import com.google.bigtable.v2.SampleRowKeysRequest;
import com.google.protobuf.ByteString;
import io.grpc.Status;

/**
 * Authorized views, which the emulator lacks. Every view exists, and holds the rows whose keys
 * begin with its id. Each method gives the request to the table that does the same.
 */
final class Views {
  private static final String SEPARATOR = "/authorizedViews/";

  private Views() {}

  static SampleRowKeysRequest resolve(SampleRowKeysRequest request) {
    return request.toBuilder()
        .setTableName(table(request.getTableName(), request.getAuthorizedViewName()))
        .clearAuthorizedViewName()
        .build();
  }

  static ReadRowsRequest resolve(ReadRowsRequest request) {
    String view = request.getAuthorizedViewName();
    ReadRowsRequest.Builder resolved =
        request.toBuilder()
            .setTableName(table(request.getTableName(), view))
            .clearAuthorizedViewName();
    if (!view.isEmpty()) {
      RowFilter.Builder inside =
          RowFilter.newBuilder().setRowKeyRegexFilter(ByteString.copyFromUtf8(id(view) + ".*"));
      resolved.setFilter(
          RowFilter.newBuilder()
              .setChain(
                  RowFilter.Chain.newBuilder().addFilters(inside).addFilters(request.getFilter())));
    }
    return resolved.build();
  }

  static MutateRowsRequest resolve(MutateRowsRequest request) {
    String view = request.getAuthorizedViewName();
    if (!view.isEmpty()
        && request.getEntriesList().stream()
            .anyMatch(entry -> !entry.getRowKey().toStringUtf8().startsWith(id(view)))) {
      throw Status.PERMISSION_DENIED.withDescription("Outside the view").asRuntimeException();
    }
    return request.toBuilder()
        .setTableName(table(request.getTableName(), view))
        .clearAuthorizedViewName()
        .build();
  }

  private static String table(String table, String view) {
    if (table.isEmpty() == view.isEmpty()) {
      throw Status.INVALID_ARGUMENT.withDescription("Name a table or a view").asRuntimeException();
    }
    return view.isEmpty() ? table : view.split(SEPARATOR)[0];
  }

  private static String id(String view) {
    return view.split(SEPARATOR)[1];
  }
}
