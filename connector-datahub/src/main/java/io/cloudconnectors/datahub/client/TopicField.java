package io.cloudconnectors.datahub.client;

import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.datahub.codec.DataHubType;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import lombok.Value;

/** A field of a TUPLE topic. */
@Value
public class TopicField implements Serializable {
  private static final long serialVersionUID = 1L;

  String name;
  DataHubType type;
  boolean notNull;

  /** The index of the field of this name in any case, or -1. */
  public static int indexOf(List<TopicField> fields, String name) {
    return IntStream.range(0, fields.size())
        .filter(i -> fields.get(i).name.equalsIgnoreCase(name))
        .findFirst()
        .orElse(-1);
  }

  /** Lists the names for a message. */
  public static String names(List<TopicField> fields) {
    return Excerpt.of(fields.stream().map(TopicField::name).collect(Collectors.joining(", ")));
  }
}
