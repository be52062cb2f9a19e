package io.cloudconnectors.datahub.client;

import com.aliyun.datahub.client.common.ErrorCode;
import io.cloudconnectors.core.failure.ServiceFailure;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Says what each of DataHub's errors means. Like Alibaba's clients, it takes every code for passing
 * that is not known to be final.
 */
final class ErrorReplies {
  private static final Set<String> FINAL_CODES =
      Stream.of(
              "NoSuchProject",
              "NoSuchTopic",
              "NoSuchSubscription",
              "TopicAlreadyExist",
              "ResourceAlreadyExist",
              "Unauthorized",
              "NoPermission",
              "OperationDenied",
              "SeekOutOfRange",
              "MalformedRecord",
              "InvalidParameter",
              "InvalidCursor",
              "InvalidUriSpec",
              "ResourceLimit",
              "OffsetReseted",
              "OffsetSessionChanged",
              "OffsetSessionClosed")
          .map(code -> code.toLowerCase(Locale.ROOT))
          .collect(Collectors.toSet());

  private ErrorReplies() {}

  /**
   * The code is empty in a reply that is not the service's own. The permission is the RAM action
   * that the call needs.
   */
  static ServiceFailure of(String permission, int status, String code, String words) {
    ServiceFailure.Kind kind = kindOf(status, code);
    ServiceFailure failure =
        new ServiceFailure(
            kind,
            code,
            kind == ServiceFailure.Kind.FATAL ? words + advice(code, permission) : words,
            null);
    return code.isEmpty() || isGatewayError(status) ? failure : failure.answered();
  }

  /** A gateway has given up on the server behind it, which may still be at work. */
  private static boolean isGatewayError(int status) {
    return status == 502 || status == 504;
  }

  /** Some codes mean different things in different calls, and there the caller changes the kind. */
  private static ServiceFailure.Kind kindOf(int status, String code) {
    if (code.equalsIgnoreCase(ErrorCode.LIMIT_EXCEED) || status == 429) {
      return ServiceFailure.Kind.THROTTLED;
    }
    if (FINAL_CODES.contains(code.toLowerCase(Locale.ROOT))
        || (code.isEmpty() && status < 500 && status != 408)) {
      return ServiceFailure.Kind.FATAL;
    }
    return code.equalsIgnoreCase(ErrorCode.INTERNAL_SERVER_ERROR) || isGatewayError(status)
        ? ServiceFailure.Kind.IN_DOUBT
        : ServiceFailure.Kind.TRANSIENT;
  }

  private static String advice(String code, String permission) {
    switch (code) {
      case "":
        return "; check endpoint";
      case ErrorCode.UN_AUTHORIZED:
        return "; check accessId, accessKey, securityToken and this machine's clock";
      case ErrorCode.NO_PERMISSION:
        return "; grant the account dhs:" + permission;
      case ErrorCode.NO_SUCH_PROJECT:
        return "; check project and the region of endpoint";
      case ErrorCode.NO_SUCH_TOPIC:
        return "; check topic, or create it";
      case ErrorCode.NO_SUCH_SUBSCRIPTION:
        return "; check subscription_id";
      default:
        return "";
    }
  }
}
