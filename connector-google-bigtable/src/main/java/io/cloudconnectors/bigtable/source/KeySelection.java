package io.cloudconnectors.bigtable.source;

import com.google.common.io.BaseEncoding;
import io.cloudconnectors.bigtable.codec.KeyPart;
import io.cloudconnectors.bigtable.codec.RowKey;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.value.TextForm;
import io.cloudconnectors.core.value.Utf8;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.configuration.Option;
import org.jspecify.annotations.Nullable;

/** Reads the options that say which keys to scan. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
final class KeySelection {
  /** How a job spells keys. */
  enum Spelling {
    TEXT,
    HEX
  }

  private final JobOptions options;
  private final boolean hex;

  /** Where keys begin with a binary number, a bound is such a number. */
  private final @Nullable KeyPart number;

  /** Ascending, and with no key in two of them. */
  static List<KeyRange> ranges(JobOptions options, List<KeyPart> key) {
    return KeyRange.union(
        new KeySelection(
                options,
                options.get(BigtableSourceFactory.BOUND_ENCODING) == Spelling.HEX,
                key.isEmpty() || !key.get(0).binary() ? null : key.get(0))
            .given());
  }

  private List<KeyRange> given() {
    List<KeyRange> ranges = new ArrayList<>();
    for (Object prefix : items(BigtableSourceFactory.ROWKEY_PREFIXES)) {
      RowKey key = key("rowkey_prefixes", prefix);
      if (key.isEmpty()) {
        throw options.invalid("option rowkey_prefixes holds an empty prefix, which every key has");
      }
      ranges.add(KeyRange.withPrefix(key));
    }
    for (Object range : items(BigtableSourceFactory.ROWKEY_RANGES)) {
      ranges.add(listed(range));
    }
    if (ranges.isEmpty()) {
      ranges.add(
          range(
              "start_rowkey",
              options.verbatim(BigtableSourceFactory.START_ROWKEY),
              "end_rowkey",
              options.verbatim(BigtableSourceFactory.END_ROWKEY)));
    }
    return ranges;
  }

  /** A lone value is a list of one: a key may hold commas. */
  private List<?> items(Option<Object> option) {
    options.requireAtMostOne(option, BigtableSourceFactory.START_ROWKEY);
    options.requireAtMostOne(option, BigtableSourceFactory.END_ROWKEY);
    Object value = options.find(option);
    if (value == null) {
      return Collections.emptyList();
    }
    List<?> items = value instanceof List ? (List<?>) value : Collections.singletonList(value);
    if (items.isEmpty()) {
      throw options.invalid("option " + option.key() + " is empty; remove it to read every key");
    }
    return items;
  }

  private KeyRange listed(@Nullable Object item) {
    Map<String, Object> bounds = new TreeMap<>();
    if (item instanceof Map) {
      ((Map<?, ?>) item)
          .forEach((name, key) -> bounds.put(name.toString().toLowerCase(Locale.ROOT), key));
    }
    if (bounds.isEmpty() || !Arrays.asList("start", "end").containsAll(bounds.keySet())) {
      throw options.invalid(
          "option rowkey_ranges takes blocks such as { start = \"a\", end = \"b\" }, not "
              + Excerpt.of(item));
    }
    return range(
        "rowkey_ranges start", bounds.get("start"), "rowkey_ranges end", bounds.get("end"));
  }

  private KeyRange range(
      String startName, @Nullable Object from, String endName, @Nullable Object to) {
    RowKey start = key(startName, from);
    RowKey end = key(endName, to);
    if (!end.isEmpty() && start.compareTo(end) > 0) {
      throw options.invalid(
          String.format(
              "option %s (%s) is after %s (%s); keys compare byte by byte, so 10 is before 9",
              startName, start, endName, end));
    }
    return new KeyRange(start, end);
  }

  private RowKey key(String name, @Nullable Object value) {
    if (value == null || "".equals(value)) {
      return RowKey.EMPTY;
    }
    try {
      return new RowKey(bytes(value));
    } catch (BadValueException e) {
      throw options.invalid("option " + name + " is no key: " + e.getMessage());
    }
  }

  private byte[] bytes(Object value) {
    if (hex) {
      // The 0x keeps the job's parser from taking 0010 for the number 10.
      String text = value.toString().trim().toUpperCase(Locale.ROOT);
      if (!text.startsWith("0X") || !BaseEncoding.base16().canDecode(text.substring(2))) {
        throw new BadValueException(
            Excerpt.quoted(value.toString()) + " is not 0x and two hex digits for each byte");
      }
      return BaseEncoding.base16().decode(text.substring(2));
    }
    if (number != null) {
      return number.form().encode(TextForm.of(number.field().type()).parse(value.toString()));
    }
    if (!(value instanceof String)) {
      throw new BadValueException("put " + Excerpt.of(value) + " in quotes, or 007 would be 7");
    }
    return Utf8.encode((String) value);
  }
}
