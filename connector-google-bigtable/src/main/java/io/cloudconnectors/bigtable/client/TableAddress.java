package io.cloudconnectors.bigtable.client;

import com.google.common.collect.Streams;
import io.cloudconnectors.bigtable.BigtableOptions;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.core.option.JobOptions;
import java.io.Serializable;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import lombok.Value;
import org.apache.seatunnel.api.configuration.Option;

/** A table, and how to reach it. */
@Value
public class TableAddress implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final Pattern TABLE_ID = Pattern.compile("\\w[\\w.-]{0,49}");

  /** Older projects have ids such as example.com:name. */
  private static final Pattern OTHER_ID = Pattern.compile("[\\w.:-]+");

  ConnectionSettings connection;

  /** The instance's full resource name. */
  String instance;

  String id;

  /** It is empty for the instance's default. */
  String appProfile;

  /** The id of the authorized view; empty for the whole table. */
  String view;

  RetryPolicy retries;

  public static TableAddress from(JobOptions options, String id, RetryPolicy retries) {
    if (!TABLE_ID.matcher(id).matches()) {
      throw options.invalid(
          "option table gives "
              + Excerpt.quoted(id)
              + ", but a table's id is up to 50 letters, digits, _, - and ., and begins with neither - nor .");
    }
    return of(options, id, retries);
  }

  /** The tables of the instance. */
  public static List<String> idsOfAll(JobOptions options, RetryPolicy retries) {
    try (TableClient client = of(options, "", retries).open()) {
      String instance = client.address().instance();
      return retries.call(
          "list the tables of " + instance,
          () ->
              client.attempt(
                  "bigtable.tables.list",
                  admin ->
                      Streams.stream(admin.listTables(instance).iterateAll())
                          .map(table -> table.getName().replaceFirst(".*/", ""))
                          .collect(Collectors.toList())));
    }
  }

  private static TableAddress of(JobOptions options, String id, RetryPolicy retries) {
    return new TableAddress(
        ConnectionSettings.from(options, System.getenv()),
        "projects/"
            + id(options, BigtableOptions.PROJECT_ID)
            + "/instances/"
            + id(options, BigtableOptions.INSTANCE_ID),
        id,
        optionalId(options, BigtableOptions.APP_PROFILE_ID),
        optionalId(options, BigtableOptions.AUTHORIZED_VIEW_ID),
        retries);
  }

  private static String optionalId(JobOptions options, Option<String> option) {
    return options.has(option) ? id(options, option) : "";
  }

  static String id(JobOptions options, Option<String> option) {
    String id = options.get(option);
    if (!OTHER_ID.matcher(id).matches()) {
      throw options.invalid(
          "option " + option.key() + " must be a bare id, not " + Excerpt.quoted(id));
    }
    return id;
  }

  /** The table's full resource name. */
  public String path() {
    return instance + "/tables/" + id;
  }

  /**
   * This is for a data request, which names either the table or the view and leaves the other
   * empty.
   */
  public String tableName() {
    return view.isEmpty() ? path() : "";
  }

  public String viewName() {
    return view.isEmpty() ? "" : path() + "/authorizedViews/" + view;
  }

  /** Messages use this name. */
  public String name() {
    return "Bigtable table " + id;
  }

  public TableClient open() {
    return new TableClient(this);
  }
}
