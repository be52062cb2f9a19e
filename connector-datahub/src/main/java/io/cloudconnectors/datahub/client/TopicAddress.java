package io.cloudconnectors.datahub.client;

import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.datahub.DataHubOptions;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import lombok.Value;
import org.apache.seatunnel.api.configuration.Option;

/** A topic, and how to reach it. */
@Value
public class TopicAddress implements Serializable {
  private static final long serialVersionUID = 1L;

  public static final String NAME_RULE =
      "a letter and then letters, digits or _, 128 at most in all";

  private static final Pattern NAME = Pattern.compile("[A-Za-z]\\w{0,127}");

  ConnectionSettings connection;
  String project;
  String name;

  RetryPolicy retries;

  public static TopicAddress from(JobOptions options, String name, RetryPolicy retries) {
    return new TopicAddress(
        ConnectionSettings.from(options),
        checked(options, DataHubOptions.PROJECT, options.get(DataHubOptions.PROJECT)),
        checked(options, DataHubOptions.TOPIC, name),
        retries);
  }

  /** The topics of the project. */
  public static List<String> namesOfAll(JobOptions options, RetryPolicy retries) {
    try (TopicClient client = from(options, "any", retries).open()) {
      return retries.call(
          "list the topics of DataHub project " + client.topic().project(),
          client::topicsOfProject);
    }
  }

  /** Whether the service takes this as the name of a project, topic or field. */
  public static boolean isName(String text) {
    return NAME.matcher(text).matches();
  }

  /** The service ignores case, and two spellings of a topic must be one table to the pipeline. */
  private static String checked(JobOptions options, Option<String> option, String name) {
    if (!isName(name)) {
      throw options.invalid(
          "option " + option.key() + " is " + Excerpt.quoted(name) + ", but must be " + NAME_RULE);
    }
    return name.toLowerCase(Locale.ROOT);
  }

  public TopicClient open() {
    return new TopicClient(this);
  }

  /** Messages use this name. */
  @Override
  public String toString() {
    return "DataHub topic " + project + "/" + name;
  }
}
