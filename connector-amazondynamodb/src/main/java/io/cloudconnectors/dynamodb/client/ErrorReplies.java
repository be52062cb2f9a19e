package io.cloudconnectors.dynamodb.client;

import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.failure.ServiceFailure.Kind;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Says what each of DynamoDB's errors means. */
final class ErrorReplies {
  static final String DENIED = "AccessDeniedException";
  static final String NOT_FOUND = "ResourceNotFoundException";

  /**
   * The SDK's own message, which stays the cause, has a sentence for each place that it has tried.
   */
  private static final String NO_CREDENTIALS =
      "this machine has no AWS credentials; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, a profile or a role, or the options access_key_id and secret_access_key";

  private static final int MAX_MESSAGE_LENGTH = 400;

  private ErrorReplies() {}

  /**
   * The failure of a call, whose operation is also its IAM action.
   *
   * @param type such as "com.amazonaws.dynamodb.v20120810#ResourceNotFoundException"
   */
  static ServiceFailure of(
      String operation,
      int status,
      String type,
      @Nullable String message,
      @Nullable String requestId) {
    String code = type.isEmpty() ? "HTTP " + status : type.substring(type.indexOf('#') + 1);
    String words = gist(message);
    // A disabled encryption key is reported as if the request were at fault.
    Kind kind = words.startsWith("KMS ") ? Kind.FATAL : kindOf(code, status);
    String request = requestId == null ? "" : " (request " + requestId + ")";
    ServiceFailure failure =
        new ServiceFailure(
            kind, code, code + ": " + words + request + advice(code, operation), null);
    // An error without a type is that of a proxy, behind which the service may still be at work.
    return type.isEmpty() ? failure : failure.answered();
  }

  /** The same for what the SDK throws, which includes the errors of STS and of the network. */
  static ServiceFailure of(String operation, SdkException e) {
    if (!(e instanceof AwsServiceException)) {
      boolean noReply = false;
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        noReply |=
            cause instanceof IOException
                || (cause instanceof SdkException && ((SdkException) cause).retryable());
      }
      return new ServiceFailure(
          noReply ? Kind.IN_DOUBT : Kind.FATAL,
          "",
          String.valueOf(e.getMessage()).contains("any of the providers in the chain")
              ? NO_CREDENTIALS
              : e.getMessage() + "; check url, region and the credentials",
          e);
    }
    AwsServiceException reply = (AwsServiceException) e;
    ServiceFailure failure =
        of(
            operation,
            reply.statusCode(),
            Objects.toString(reply.awsErrorDetails().errorCode(), ""),
            reply.awsErrorDetails().errorMessage(),
            reply.requestId());
    if (!(e instanceof DynamoDbException || e instanceof S3Exception)) {
      return new ServiceFailure(
          failure.kind(),
          "no credentials could be had: "
              + failure.getMessage()
              + "; check role_arn and external_id");
    }
    // The SDK has corrected its clock by now.
    return reply.isClockSkewException() ? failure.as(Kind.TRANSIENT) : failure;
  }

  /** Past its first line, a signature error quotes the request's headers with the session token. */
  private static String gist(@Nullable String message) {
    String line = message == null ? "no message" : message.split("\\R", 2)[0];
    return line.substring(0, Math.min(line.length(), MAX_MESSAGE_LENGTH));
  }

  private static String advice(String code, String operation) {
    if (code.equals(DENIED)) {
      return "; allow dynamodb:" + operation + " for this role";
    }
    if (code.equals("AccessDenied") && operation.equals("GetObject")) {
      return "; allow s3:" + operation + " for this role, and the use of any KMS key";
    }
    if (code.equals("PointInTimeRecoveryUnavailableException")) {
      return "; enable point-in-time recovery on the table";
    }
    return code.equals(NOT_FOUND) ? "; check the options table and region" : "";
  }

  private static Kind kindOf(String code, int status) {
    switch (code) {
      case "ProvisionedThroughputExceededException":
      case "ThrottlingException":
      case "RequestLimitExceeded":
      case "LimitExceededException":
      // This is how STS spells it.
      case "Throttling":
      case "HTTP 429":
      // This is how S3 spells it.
      case "SlowDown":
        return Kind.THROTTLED;
      case "ReplicatedWriteConflictException":
      case "TransactionConflictException":
      case "ExpiredTokenException":
        return Kind.TRANSIENT;
      case "ValidationException":
      case "ItemCollectionSizeLimitExceededException":
      case "HTTP 413":
        return Kind.BAD_ROW;
      default:
        return status >= 500 || status == 408 ? Kind.IN_DOUBT : Kind.FATAL;
    }
  }
}
