package io.cloudconnectors.core.option;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.configuration.Options;

/** Short forms for declaring options. */
public final class OptionBuilders {
  private OptionBuilders() {}

  /** An option that takes text and has no default. */
  public static Option<String> text(String key, String description) {
    return Options.key(key).stringType().noDefaultValue().withDescription(description);
  }

  /** Options that are declared together. */
  public static List<Option<?>> group(Option<?>... options) {
    return Collections.unmodifiableList(Arrays.asList(options));
  }

  public static List<Option<?>> group(List<Option<?>> first, Option<?>... more) {
    return group(Stream.concat(first.stream(), Arrays.stream(more)).toArray(Option<?>[]::new));
  }
}
