package io.cloudconnectors.dynamodb.client;

import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.core.option.JobOptions;
import java.io.Serializable;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lombok.Value;
import lombok.With;

/** A table, and how to reach it. */
@Value
public class TableAddress implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final Pattern NAME =
      Pattern.compile("(?:arn:[a-z-]+:dynamodb:(?<region>[a-z0-9-]+):\\d+:table/)?[\\w.-]{3,255}");

  ConnectionSettings connection;

  /** A name or an ARN. */
  @With String table;

  RetryPolicy retries;

  public static TableAddress from(JobOptions options, String table, RetryPolicy retries) {
    Matcher name = NAME.matcher(table);
    if (!name.matches()) {
      throw options.invalid(
          "option table must be an ARN, or 3 to 255 letters, digits, '_', '-' or '.', not "
              + Excerpt.quoted(table));
    }
    return new TableAddress(ConnectionSettings.from(options, name.group("region")), table, retries);
  }

  boolean isArn() {
    return !table.equals(bareName());
  }

  public String bareName() {
    return table.substring(table.lastIndexOf('/') + 1);
  }

  /** The table of the same name in the account of the credentials. */
  TableAddress inCallersAccount() {
    return new TableAddress(connection, bareName(), retries);
  }

  /** The tables of the region. */
  public static List<String> namesOfAll(JobOptions options, RetryPolicy retries) {
    try (TableClient client =
        new TableAddress(ConnectionSettings.from(options, null), "", retries).open()) {
      return client.listTables();
    }
  }

  public TableClient open() {
    return new TableClient(this);
  }

  /** Messages use this name. */
  @Override
  public String toString() {
    return "DynamoDB table " + table;
  }
}
