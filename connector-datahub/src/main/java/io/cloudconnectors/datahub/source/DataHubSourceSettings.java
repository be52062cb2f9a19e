package io.cloudconnectors.datahub.source;

import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.option.TimeZoneOption;
import io.cloudconnectors.core.source.SourceOptions;
import io.cloudconnectors.datahub.DataHubOptions;
import io.cloudconnectors.datahub.client.TopicAddress;
import lombok.Value;

/** The source's options for one topic. */
@Value
class DataHubSourceSettings {
  /** The options are kept for what can be settled only once the topic is known. */
  JobOptions options;

  TopicAddress topic;
  Start start;

  static DataHubSourceSettings from(JobOptions options) {
    return new DataHubSourceSettings(
        options,
        TopicAddress.from(
            options, options.get(DataHubOptions.TOPIC), SourceOptions.retries(options)),
        Start.from(options, TimeZoneOption.from(options)));
  }
}
