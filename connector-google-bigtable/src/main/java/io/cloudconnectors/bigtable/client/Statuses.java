package io.cloudconnectors.bigtable.client;

import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.failure.ServiceFailure.Kind;
import io.grpc.Status;

/** Says what each of Bigtable's statuses means. */
final class Statuses {
  private Statuses() {}

  /** The failure of a call that needs this permission. Its code is the status's. */
  static ServiceFailure failure(Status status, String permission, TableAddress address) {
    Kind kind = kindOf(status.getCode());
    String words =
        status.getCode()
            + (status.getDescription() == null ? "" : ": " + status.getDescription())
            + (status.getCause() == null ? "" : " (" + status.getCause().getMessage() + ")");
    return new ServiceFailure(
        kind,
        status.getCode().name(),
        words + advice(status.getCode(), permission, address),
        status.getCause());
  }

  private static Kind kindOf(Status.Code code) {
    switch (code) {
      case RESOURCE_EXHAUSTED:
        return Kind.THROTTLED;
      case INVALID_ARGUMENT:
        return Kind.BAD_ROW;
      case UNAVAILABLE:
      case DEADLINE_EXCEEDED:
      case ABORTED:
      // A stream that is reset, or a connection that closes under a call, ends with any of these.
      case INTERNAL:
      case CANCELLED:
      case UNKNOWN:
        return Kind.IN_DOUBT;
      default:
        return Kind.FATAL;
    }
  }

  private static String advice(Status.Code code, String permission, TableAddress address) {
    switch (code) {
      case PERMISSION_DENIED:
        return address.view().isEmpty()
            ? "; grant the account " + permission + " in " + address.instance()
            : "; check that the account may use authorized_view_id, and that the view covers the job's keys and columns";
      case UNAUTHENTICATED:
        return "; check credentials_path or the application default credentials";
      case NOT_FOUND:
        return "; check project_id, instance_id, app_profile_id, table, authorized_view_id and the column families";
      default:
        return "";
    }
  }
}
