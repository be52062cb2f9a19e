package io.cloudconnectors.core.option;

import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.FieldType;
import io.cloudconnectors.core.value.TableHints;
import io.cloudconnectors.core.value.TimeFormat;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.configuration.Options;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.jspecify.annotations.Nullable;

/** The option {@code time_formats} of the sources and sinks of stores. */
public final class TimeFormats {
  public static final Option<Map<String, String>> TIME_FORMATS =
      Options.key("time_formats")
          .mapType()
          .noDefaultValue()
          .withDescription("How each date or time field that it names is stored.");

  /** The name of the form that a field has without the option. */
  public static final String DEFAULT = "default";

  private static final String NOTE = "time_format.";

  private TimeFormats() {}

  /** The option's entries, by the names that the job gives. */
  public static Map<String, String> given(JobOptions options) {
    return options.has(TIME_FORMATS) ? options.get(TIME_FORMATS) : Collections.emptyMap();
  }

  /**
   * A job's keys cannot hold a colon, so "cf:at" may also be called "cf_at", or "at" if no other
   * field is.
   */
  public static int indexOf(List<Field> fields, String name) {
    int index = Field.indexOf(fields, name.trim());
    for (String familyAndColon : Arrays.asList("$1_", "")) {
      List<Field> respelled =
          fields.stream()
              .map(field ->
                  new Field(field.name().replaceFirst("^([^:]*):", familyAndColon), field.type()))
              .collect(Collectors.toList());
      int found = Field.indexOf(respelled, name.trim());
      boolean unique =
          found >= 0
              && Collections.frequency(Field.names(respelled), respelled.get(found).name()) == 1;
      index = index < 0 && unique ? found : index;
    }
    return index;
  }

  public static ConnectorException unknown(JobOptions options, String name, List<Field> fields) {
    return options.invalid(
        "option time_formats names "
            + Excerpt.quoted(name)
            + ", but the fields are "
            + Excerpt.of(Field.names(fields)));
  }

  /** The field, to be stored in this format. */
  public static Field formatted(JobOptions options, Field field, String format, ZoneId zone) {
    if (!field.type().kind().isTime()) {
      throw options.invalid(
          "option time_formats takes dates and times, but "
              + Excerpt.of(field.name())
              + " is "
              + field.type());
    }
    try {
      return format.equalsIgnoreCase(DEFAULT)
          ? field
          : new Field(
              field.name(),
              field.type().withTimeFormat(TimeFormat.of(format, field.type().kind(), zone)));
    } catch (BadValueException e) {
      throw options.invalid("option time_formats " + e.getMessage());
    }
  }

  /**
   * The fields of a source's table, each as the job says that it is stored. Their times are in UTC.
   */
  public static List<Field> fieldsOf(JobOptions options, CatalogTable table) {
    List<Field> fields = new ArrayList<>(FieldType.of(table.getSeaTunnelRowType()).fields());
    given(options)
        .forEach((name, format) -> {
          int index = indexOf(fields, name);
          if (index < 0) {
            throw unknown(options, name, fields);
          }
          fields.set(index, formatted(options, fields.get(index), format, ZoneOffset.UTC));
        });
    return fields;
  }

  /** A source's table with a note of each format, so that a sink stores the times as they were. */
  public static CatalogTable noteOn(CatalogTable table, JobOptions options) {
    List<Field> fields = fieldsOf(options, table);
    CatalogTable noted = table;
    for (Map.Entry<String, String> format : given(options).entrySet()) {
      noted =
          TableHints.withNote(
              noted, NOTE + fields.get(indexOf(fields, format.getKey())).name(), format.getValue());
    }
    return noted;
  }

  public static @Nullable String notedIn(Map<String, String> notes, Field field) {
    return field.type().kind().isTime() ? notes.get(NOTE + field.name()) : null;
  }
}
