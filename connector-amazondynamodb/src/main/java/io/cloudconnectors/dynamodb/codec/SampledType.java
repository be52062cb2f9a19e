package io.cloudconnectors.dynamodb.codec;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.cloudconnectors.core.value.FieldHint;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a sample shows of an item, or of one attribute at any depth; and from that, the narrowest
 * type that holds all of it and that a job's {@code schema} can declare.
 */
public final class SampledType {
  private static final int DECIMAL_DIGITS = 38;

  /** A map with more keys than this is a dictionary, and no record. */
  private static final int MAX_ROW_MEMBERS = 256;

  /** The names that SeaTunnel's parser takes as keys in every version. */
  private static final Pattern PLAIN_NAME =
      Pattern.compile("(?=.{1,255}$)[\\p{L}\\p{N}_-]+([ .][\\p{L}\\p{N}_-]+)*");

  /** Sets count as lists, and NULL does not count. */
  private final Set<Tag> tags = EnumSet.noneOf(Tag.class);

  /** These are the tags as they are stored. */
  private final Set<Tag> storedTags = EnumSet.noneOf(Tag.class);

  /** How many values it has taken in, and how many of those were items or maps. */
  private long values;

  private long maps;

  private final Map<String, SampledType> members = new TreeMap<>();
  private boolean dictionary;
  private @Nullable SampledType element;
  private int wholeDigits;
  private int scale;
  private boolean beyondLong;

  /** Takes in an item, from its first token to its last. */
  public void addItem(JsonParser json) throws IOException {
    maps++;
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      member(name).addAttribute(json);
    }
  }

  /** The types of an item's attributes by name, each as a job would give it: text, or a block. */
  public Map<String, Object> attributes() {
    Map<String, Object> types = new LinkedHashMap<>();
    members.forEach((name, member) -> types.put(name, member.declaration()));
    return types;
  }

  /** The attributes of which the hint is true, so that a sink can store them as they were. */
  public List<String> attributesWith(FieldHint hint) {
    return members.keySet().stream()
        .filter(name -> member(name).has(hint, member(name).values < maps))
        .collect(Collectors.toList());
  }

  private boolean has(FieldHint hint, boolean sometimesAbsent) {
    switch (hint) {
      case SET:
        return isSet();
      case ABSENT_IF_NULL:
        return sometimesAbsent;
      case INEXACT:
        return (sometimesAbsent && storedTags.contains(Tag.NULL)) || !isExact(true);
      default:
        return false;
    }
  }

  private boolean isSet() {
    return storedTags.stream().anyMatch(tag -> tag.member() != null);
  }

  /** Whether a value of the declared type is written back as it was. A null is written as NULL. */
  private boolean isExact(boolean mayBeSet) {
    if (storedTags.stream().filter(tag -> tag != Tag.NULL).count() > 1
        || dictionary
        || (isSet() && !mayBeSet)) {
      return false;
    }
    if (element != null) {
      return element.tags.isEmpty()
          || (element.isExact(false)
              && declaration().equals("array<" + element.declaration() + ">"));
    }
    return tags.contains(Tag.N)
        ? !declaration().equals("string")
        : members.values().stream()
            .allMatch(member -> member.values == maps && member.isExact(false));
  }

  public Set<String> attributeNames() {
    return members.keySet();
  }

  public static boolean isPlain(String name) {
    return PLAIN_NAME.matcher(name).matches();
  }

  private SampledType member(String name) {
    return members.computeIfAbsent(name, unseen -> new SampledType());
  }

  private void addAttribute(JsonParser json) throws IOException {
    json.nextToken();
    addTagged(json);
  }

  private void addTagged(JsonParser json) throws IOException {
    addValue(json, Tag.enter(json));
    json.nextToken();
  }

  private void addValue(JsonParser json, Tag tag) throws IOException {
    values++;
    storedTags.add(tag);
    Tag setMember = tag.member();
    if (tag != Tag.NULL) {
      tags.add(setMember == null ? tag : Tag.L);
    }
    if (tag == Tag.N) {
      addNumber(new BigDecimal(json.getText()).stripTrailingZeros());
    } else if (tag == Tag.M) {
      addMap(json);
    } else if (tag == Tag.L || setMember != null) {
      SampledType elements = element == null ? new SampledType() : element;
      element = elements;
      while (json.nextToken() != JsonToken.END_ARRAY) {
        if (setMember == null) {
          elements.addTagged(json);
        } else {
          elements.addValue(json, setMember);
        }
      }
    }
  }

  private void addNumber(BigDecimal number) {
    wholeDigits =
        Math.max(wholeDigits, number.signum() == 0 ? 0 : number.precision() - number.scale());
    scale = Math.max(scale, number.scale());
    beyondLong |= number.scale() > 0 || number.toBigInteger().bitLength() >= Long.SIZE;
  }

  private void addMap(JsonParser json) throws IOException {
    maps++;
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      if (!dictionary
          && !members.containsKey(name)
          && (members.size() == MAX_ROW_MEMBERS || !isPlain(name))) {
        dictionary = true;
        members.clear();
      }
      if (dictionary) {
        json.nextToken();
        json.skipChildren();
      } else {
        member(name).addAttribute(json);
      }
    }
  }

  /** A STRING holds any attribute, so that is what conflicting types widen to. */
  private Object declaration() {
    switch (tags.size() == 1 ? tags.iterator().next() : Tag.S) {
      case N:
        if (!beyondLong) {
          return "bigint";
        }
        return wholeDigits + scale <= DECIMAL_DIGITS
            ? "decimal(" + DECIMAL_DIGITS + ", " + scale + ")"
            : "string";
      case B:
        return "bytes";
      case BOOL:
        return "boolean";
      case M:
        return members.isEmpty() ? "map<string, string>" : attributes();
      case L:
        // A schema declares no arrays of decimals, binaries, rows or arrays.
        Object elements = Objects.requireNonNull(element).declaration();
        return elements.equals("bigint") || elements.equals("boolean")
            ? "array<" + elements + ">"
            : "array<string>";
      default:
        return "string";
    }
  }
}
