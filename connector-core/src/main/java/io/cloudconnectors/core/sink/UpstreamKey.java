package io.cloudconnectors.core.sink;

import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.value.Field;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;

/**
 * The fields that tell upstream's rows apart, and that a store's key must not be a mere part of.
 */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
@SuppressWarnings("serial") // Its collections are the JDK's, which are serializable.
public final class UpstreamKey implements Serializable {
  private static final long serialVersionUID = 1L;

  /** It is empty if upstream has no key, or the job lets rows overwrite each other. */
  private final List<String> names;

  public static UpstreamKey from(JobOptions options, Upstream upstream) {
    return new UpstreamKey(
        options.get(SinkOptions.ALLOW_PARTIAL_KEY)
            ? Collections.emptyList()
            : upstream.primaryKey());
  }

  public boolean includes(Field field) {
    return names.stream().anyMatch(field.name()::equalsIgnoreCase);
  }

  /** Fails if different rows would become one in a table that has this key. */
  public void requireWholeIn(String table, List<String> key) {
    Set<String> whole = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    whole.addAll(names);
    if (key.size() < whole.size() && whole.containsAll(key)) {
      throw ConnectorException.invalidJob(
          "Cannot write to "
              + table
              + ": its key "
              + key
              + " is only a part of upstream's key "
              + names
              + ", so different rows would overwrite each other; give it the whole key, or set allow_partial_key = true");
    }
  }
}
