package io.cloudconnectors.core.sink;

import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.FieldType;
import io.cloudconnectors.core.value.TextForm;
import io.cloudconnectors.core.value.Utf8;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lombok.AccessLevel;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/**
 * A key that is text with fields in it, such as "ORDER#{placed}#{line:6}". A number after a colon
 * pads with zeros.
 */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
@SuppressWarnings("serial") // Its collections are the JDK's, which are serializable.
public final class KeyTemplate implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final Pattern TOKEN =
      Pattern.compile("\\{\\{|}}|\\{([^{}]+?)(?::\\s*(\\d{1,2})\\s*)?}|[{}]");

  /** What stands before each field, and last what follows them all. */
  private final List<String> literals = new ArrayList<>();

  private final List<Field> fields = new ArrayList<>();

  /** The indexes of the fields in the row. */
  @Getter private final List<Integer> indexes = new ArrayList<>();

  /** The number of digits of each field; 0 if it is not padded. */
  private final List<Integer> digits = new ArrayList<>();

  private final String option;

  /** The fields are upstream's, as they are to be stored. */
  public static KeyTemplate parse(
      JobOptions options, Option<?> option, String text, Upstream upstream, List<Field> stored) {
    KeyTemplate template = new KeyTemplate(option.key());
    StringBuilder literal = new StringBuilder();
    int at = 0;
    for (Matcher token = TOKEN.matcher(text); token.find(); at = token.end()) {
      literal.append(text, at, token.start());
      if (token.group(1) != null) {
        int index =
            upstream
                .indexesOf(Collections.singletonList(token.group(1).trim()), options, option)
                .get(0);
        template.add(
            options,
            literal.toString(),
            stored.get(index),
            index,
            token.group(2) == null ? 0 : Integer.parseInt(token.group(2)));
        upstream.requireUnpadded(options, stored.get(index));
        literal.setLength(0);
      } else if (token.group().length() == 2) {
        literal.append(token.group().charAt(0));
      } else {
        throw options.invalid(
            "option "
                + option.key()
                + " has a lone brace in "
                + Excerpt.quoted(text)
                + "; put a field's name between two, or double it");
      }
    }
    template.literals.add(literal.append(text.substring(at)).toString());
    return template;
  }

  private void add(JobOptions options, String before, Field field, int index, int width) {
    FieldType.Kind kind = field.type().storedKind();
    boolean whole =
        EnumSet.range(FieldType.Kind.TINYINT, FieldType.Kind.BIGINT).contains(kind)
            || (kind == FieldType.Kind.DECIMAL && field.type().scale() == 0);
    if (kind.isNested() || kind == FieldType.Kind.NULL || (width > 0 && !whole)) {
      throw options.invalid(
          "option "
              + option
              + " cannot "
              + (width > 0 ? "pad" : "take")
              + " the field "
              + Excerpt.of(field.name())
              + ", which is "
              + field.type());
    }
    literals.add(before);
    fields.add(field);
    indexes.add(index);
    digits.add(width);
  }

  /**
   * Gives the text of each row, for one thread.
   *
   * @param unique whether different values must give different texts, as for a table's own key. If
   *     not, the text of a row with a null in it is null.
   */
  public Function<SeaTunnelRow, @Nullable String> renderer(boolean unique) {
    TextForm[] forms =
        fields.stream()
            .map(field -> TextForm.of(unique ? field.type().asKey() : field.type()))
            .toArray(TextForm[]::new);
    KeyGuard guard =
        !unique || forms.length < 2
            ? null
            : new KeyGuard(
                Field.names(fields),
                literals.subList(1, forms.length).stream().map(Utf8::encode).toArray(byte[][]::new),
                new BitSet(),
                "both vary in ways that the text between them does not settle; in "
                    + option
                    + ", pad numbers or put text between them that they do not hold");
    int offset = Utf8.length(literals.get(0));
    return row -> {
      StringBuilder key = new StringBuilder(literals.get(0));
      int[] widths = new int[forms.length];
      for (int i = 0; i < forms.length; i++) {
        Object value = row.getField(indexes.get(i));
        if (value == null && !unique) {
          return null;
        }
        String part = part(i, forms[i], value);
        widths[i] = guard == null ? 0 : Utf8.length(part);
        key.append(part).append(literals.get(i + 1));
      }
      if (guard != null) {
        guard.check(Utf8.encode(key.toString()), offset, widths);
      }
      return key.toString();
    };
  }

  private String part(int i, TextForm form, @Nullable Object value) {
    try {
      if (value == null) {
        throw new BadValueException("a key cannot be null");
      }
      String text = form.format(value);
      int width = digits.get(i);
      if (width > 0 && (text.length() > width || text.startsWith("-"))) {
        throw new BadValueException(
            text
                + " is negative or has more than "
                + width
                + " digits, so it would not sort; see "
                + option);
      }
      return width == 0
          ? text
          : String.join("", Collections.nCopies(width - text.length(), "0")) + text;
    } catch (BadValueException e) {
      throw e.in(fields.get(i).name());
    } catch (ClassCastException e) {
      throw fields.get(i).type().mismatch(Objects.requireNonNull(value)).in(fields.get(i).name());
    }
  }
}
