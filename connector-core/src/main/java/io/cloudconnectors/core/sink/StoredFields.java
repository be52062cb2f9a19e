package io.cloudconnectors.core.sink;

import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.option.TimeFormats;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.TableHints;
import io.cloudconnectors.core.value.TimeFormat;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import lombok.AccessLevel;
import lombok.Getter;
import lombok.RequiredArgsConstructor;

/**
 * Upstream's fields, with each date and time in the format that the sink's options or else the
 * source's give it.
 */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
@SuppressWarnings("serial") // Its collections are the JDK's, which are serializable.
public final class StoredFields implements Serializable {
  private static final long serialVersionUID = 1L;

  @Getter private final List<Field> fields;

  /**
   * The indexes of the times that were read from the sink's own table, and whose spelling there no
   * one has stated.
   */
  private final Set<Integer> respelled;

  private final String table;

  /**
   * Reads the options.
   *
   * @param fallbacks the formats that other options imply, by their fields' indexes
   */
  public static StoredFields from(
      JobOptions options, Upstream upstream, String table, Map<Integer, String> fallbacks) {
    Map<Integer, String> formats = new HashMap<>(fallbacks);
    TimeFormats.given(options)
        .forEach((name, format) -> {
          int index =
              upstream.find(name) >= 0
                  ? upstream.find(name)
                  : TimeFormats.indexOf(upstream.fields(), name);
          if (index >= 0) {
            formats.put(index, format);
          } else if (upstream.asPlanned()) {
            throw TimeFormats.unknown(options, name, upstream.fields());
          }
        });
    UpstreamZone zone = UpstreamZone.from(options, upstream);
    List<Field> fields = new ArrayList<>();
    Set<Integer> respelled = new HashSet<>();
    for (Field field : upstream.fields()) {
      String format =
          formats.getOrDefault(fields.size(), TimeFormats.notedIn(upstream.notes(), field));
      if (format == null
          && field.type().kind().isTime()
          && table.equals(TableHints.origin(upstream.notes()))) {
        respelled.add(fields.size());
      }
      Field stored =
          format == null ? field : TimeFormats.formatted(options, field, format, zone.id());
      TimeFormat chosen = stored.type().timeFormat();
      if (chosen != null && !chosen.isPattern()) {
        zone.requireKnown(table, field);
      }
      fields.add(stored);
    }
    return new StoredFields(fields, respelled, table);
  }

  /** Fails if a row that was read from the table could be written back under another key. */
  public void requireSameSpelling(List<Integer> keyFields) {
    for (int index : keyFields) {
      if (respelled.contains(index)) {
        throw ConnectorException.invalidJob(
            "Cannot write back to "
                + table
                + ": the key field "
                + Excerpt.of(fields.get(index).name())
                + " is a time, and spelled in another way it would double every row; give its stored form in the source's time_formats, or read it as a STRING");
      }
    }
  }
}
