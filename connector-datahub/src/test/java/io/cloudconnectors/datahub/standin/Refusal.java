package io.cloudconnectors.datahub.standin;

/** An error reply of the mock. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  final String code;

  public Refusal(String code, String message) {
    super(message, null, false, false);
    this.code = code;
  }

  static Refusal invalid(String message) {
    return new Refusal("InvalidParameter", message);
  }

  static Refusal malformed(String message) {
    return new Refusal("MalformedRecord", message);
  }

  static Refusal throttled() {
    return new Refusal("LimitExceeded", "Over the shard's rate of calls or bytes.");
  }

  static Refusal notActive() {
    return new Refusal("InvalidShardOperation", "This shard is not active.");
  }

  int status() {
    return switch (code) {
      case "Unauthorized", "NoPermission" -> 403;
      case "NoSuchProject", "NoSuchTopic", "NoSuchShard", "NoSuchSubscription" -> 404;
      case "LimitExceeded", "InternalServerError" -> 500;
      case "BadGateway" -> 502;
      default -> 400;
    };
  }
}
