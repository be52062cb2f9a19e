package io.cloudconnectors.bigtable.client;

import com.google.api.gax.rpc.ErrorDetails;
import com.google.protobuf.Any;
import com.google.rpc.RetryInfo;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.failure.ServiceFailure.Kind;
import io.grpc.Status;
import io.grpc.protobuf.StatusProto;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** Says what each of Bigtable's statuses means. */
final class Statuses {
  private Statuses() {}

  /**
   * The failure of a call that needs this permission. Its code is the status's, and the details are
   * those that came with that.
   */
  static ServiceFailure failure(
      Status status, List<Any> details, String permission, TableAddress address) {
    String words =
        status.getCode()
            + (status.getDescription() == null ? "" : ": " + status.getDescription())
            + (status.getCause() == null ? "" : " (" + status.getCause().getMessage() + ")");
    ServiceFailure failure =
        new ServiceFailure(
            kindOf(status.getCode(), words),
            status.getCode().name(),
            words + advice(status.getCode(), permission, address),
            status.getCause());
    RetryInfo retry = ErrorDetails.builder().setRawErrorMessages(details).build().getRetryInfo();
    return retry == null
        ? failure
        : failure.toRetryAfter(
            Duration.ofSeconds(
                retry.getRetryDelay().getSeconds(), retry.getRetryDelay().getNanos()));
  }

  /** The details of a call's failure, which travel in its trailers. */
  static List<Any> detailsOf(Throwable failure) {
    com.google.rpc.Status status = StatusProto.fromThrowable(failure);
    return status == null ? Collections.emptyList() : status.getDetailsList();
  }

  private static Kind kindOf(Status.Code code, String words) {
    switch (code) {
      case FAILED_PRECONDITION:
        // A table takes one change of its schema at a time.
        return words.contains("concurrent modification") ? Kind.TRANSIENT : Kind.FATAL;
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
        return "; check credentials_path, credentials_json or the application default credentials";
      case NOT_FOUND:
        return "; check project_id, instance_id, app_profile_id, table, authorized_view_id and the column families";
      default:
        return "";
    }
  }
}
