package io.cloudconnectors.dynamodb.standin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tables by their ARNs, which dynalite does not take. A table of another account than {@link
 * DynamoDbStandIn#ACCOUNT} is kept under the name "ACCOUNT.NAME". CreateTable always makes a table
 * of the caller's, which is the worse of the likely answers.
 */
final class Arns {
  private static final Pattern ARN =
      Pattern.compile("arn:aws:dynamodb:([\\w-]+):(\\d{12}):table/(.+)");

  private Arns() {}

  /** Replaces the request's ARN by a name, and puts it back into the reply. */
  static Reply resolve(
      String operation, ObjectNode request, String authorization, Callable<Reply> service)
      throws Exception {
    String given =
        request.has("RequestItems")
            ? request.get("RequestItems").fieldNames().next()
            : request.path("TableName").asText();
    Matcher arn = ARN.matcher(given);
    if (!arn.matches()) {
      return service.call();
    }
    if (!authorization.contains("/" + arn.group(1) + "/")) {
      return Reply.invalid("The ARN is of another region than the request");
    }
    boolean own = arn.group(2).equals(DynamoDbStandIn.ACCOUNT) || operation.equals("CreateTable");
    String name = own ? arn.group(3) : arn.group(2) + "." + arn.group(3);
    if (request.get("RequestItems") instanceof ObjectNode items) {
      items.set(name, items.remove(given));
    } else {
      request.put("TableName", name);
    }
    Reply reply = service.call();
    if (reply != null
        && reply.body().get("UnprocessedItems") instanceof ObjectNode left
        && left.has(name)) {
      left.set(given, left.remove(name));
    }
    if (reply != null && !own && reply.body().get("Table") instanceof ObjectNode table) {
      table.put("TableArn", given);
    }
    return reply;
  }
}
