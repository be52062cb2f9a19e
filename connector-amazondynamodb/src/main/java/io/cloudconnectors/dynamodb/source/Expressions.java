package io.cloudconnectors.dynamodb.source;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.NumberOutput;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.value.Json;
import io.cloudconnectors.dynamodb.client.Selection;
import io.cloudconnectors.dynamodb.codec.Tag;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.seatunnel.api.configuration.Option;
import org.jspecify.annotations.Nullable;

/** Reads the job's index and expressions. Values travel beside an expression, never inside it. */
final class Expressions {
  private static final Pattern PLACEHOLDER = Pattern.compile("[#:]\\w+");
  private static final Set<String> TAGS =
      Arrays.stream(Tag.values()).map(Tag::name).collect(Collectors.toSet());

  /** The job's parser has made a double of a fraction, and a double is sure to keep so many. */
  private static final int SURE_DIGITS = 15;

  private final JobOptions options;

  private Expressions(JobOptions options) {
    this.options = options;
  }

  static Selection from(JobOptions options) {
    return new Expressions(options).selection();
  }

  private Selection selection() {
    String keyCondition = options.find(DynamoDbSourceFactory.KEY_CONDITION_EXPRESSION);
    String filter = options.find(DynamoDbSourceFactory.FILTER_EXPRESSION);
    Option<Object> namesOption = DynamoDbSourceFactory.EXPRESSION_ATTRIBUTE_NAMES;
    Option<Object> valuesOption = DynamoDbSourceFactory.EXPRESSION_ATTRIBUTE_VALUES;
    if (keyCondition == null
        && filter == null
        && (options.has(namesOption) || options.has(valuesOption))) {
      throw options.invalid(
          "options expression_attribute_names and expression_attribute_values need filter_expression or key_condition_expression");
    }
    Map<String, Object> givenNames = entries(namesOption, "#");
    Map<String, Object> givenValues = entries(valuesOption, ":");
    // The service refuses unused entries, which tables_configs may well inherit.
    Map<String, String> names = new HashMap<>();
    Map<String, String> values = new HashMap<>();
    for (Matcher used = PLACEHOLDER.matcher(keyCondition + " " + filter); used.find(); ) {
      String placeholder = used.group();
      if (placeholder.startsWith("#")) {
        names.put(placeholder, entry(namesOption, givenNames, placeholder).toString());
      } else {
        Object value = entry(valuesOption, givenValues, placeholder);
        values.put(placeholder, Json.text(json -> writeAttribute(json, value)));
      }
    }
    return Selection.builder()
        .index(options.find(DynamoDbSourceFactory.INDEX))
        .keyCondition(keyCondition)
        .filter(filter)
        .names(names)
        .values(values)
        .build();
  }

  /**
   * An option's entries by placeholder. The engine cannot parse a key that begins with # or :, so
   * the job may leave that sign out, or give the entries as JSON text, as for AWS's CLI.
   */
  private Map<String, Object> entries(Option<Object> option, String sign) {
    Object given = options.find(option);
    if (given instanceof String) {
      given = parse(option, (String) given);
    }
    Map<String, Object> entries = new HashMap<>();
    if (given instanceof Map) {
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) given).entrySet()) {
        String key = entry.getKey().toString().trim();
        if (entries.put(key.startsWith(sign) ? key : sign + key, entry.getValue()) != null) {
          throw options.invalid(
              "option " + option.key() + " gives " + Excerpt.quoted(key) + " twice");
        }
      }
    } else if (given != null) {
      throw noBlock(option);
    }
    return entries;
  }

  private @Nullable Object parse(Option<Object> option, String text) {
    try (JsonParser json = Json.FACTORY.createParser(text)) {
      json.nextToken();
      return tree(json);
    } catch (IOException e) {
      throw noBlock(option);
    }
  }

  private ConnectorException noBlock(Option<Object> option) {
    return options.invalid("option " + option.key() + " must be a block, or a JSON object as text");
  }

  private static @Nullable Object tree(JsonParser json) throws IOException {
    if (json.isExpectedStartObjectToken()) {
      Map<String, @Nullable Object> members = new LinkedHashMap<>();
      for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
        json.nextToken();
        members.put(name, tree(json));
      }
      return members;
    }
    if (json.isExpectedStartArrayToken()) {
      List<@Nullable Object> elements = new ArrayList<>();
      while (json.nextToken() != JsonToken.END_ARRAY) {
        elements.add(tree(json));
      }
      return elements;
    }
    if (json.currentToken().isNumeric()) {
      return json.getDecimalValue();
    }
    return json.currentToken().isBoolean()
        ? (Object) json.getBooleanValue()
        : json.getValueAsString();
  }

  private Object entry(Option<Object> option, Map<String, Object> entries, String placeholder) {
    Object entry = entries.get(placeholder);
    if (entry == null) {
      throw options.invalid(
          "an expression uses " + placeholder + ", which " + option.key() + " does not give");
    }
    return entry;
  }

  /**
   * A block whose one key is a tag is DynamoDB JSON; any other value has the type that it looks
   * like.
   */
  private void writeAttribute(JsonGenerator json, @Nullable Object value) throws IOException {
    Tag tag = tagOf(value);
    Object content = value;
    if (value instanceof Map && ((Map<?, ?>) value).size() == 1) {
      Map.Entry<?, ?> only = ((Map<?, ?>) value).entrySet().iterator().next();
      if (TAGS.contains(only.getKey().toString())) {
        tag = Tag.valueOf(only.getKey().toString());
        content = only.getValue();
      }
    }
    json.writeStartObject();
    json.writeFieldName(tag.name());
    writeValue(json, tag, content);
    json.writeEndObject();
  }

  private static Tag tagOf(@Nullable Object value) {
    if (value instanceof Map || value instanceof List) {
      return value instanceof Map ? Tag.M : Tag.L;
    }
    if (value instanceof Number || value instanceof Boolean) {
      return value instanceof Number ? Tag.N : Tag.BOOL;
    }
    return value == null ? Tag.NULL : Tag.S;
  }

  private void writeValue(JsonGenerator json, Tag tag, @Nullable Object value) throws IOException {
    if (value instanceof Map) {
      json.writeStartObject();
      for (Map.Entry<?, ?> member : ((Map<?, ?>) value).entrySet()) {
        json.writeFieldName(member.getKey().toString());
        writeAttribute(json, member.getValue());
      }
      json.writeEndObject();
    } else if (value instanceof List) {
      json.writeStartArray();
      for (Object element : (List<?>) value) {
        if (tag == Tag.L) {
          writeAttribute(json, element);
        } else {
          writeValue(json, tag, element);
        }
      }
      json.writeEndArray();
    } else if (value == null || (value instanceof Boolean && tag != Tag.S)) {
      // A null is {"NULL": true}.
      json.writeBoolean(value == null || (Boolean) value);
    } else {
      json.writeString(text(value));
    }
  }

  private String text(Object value) {
    if (!(value instanceof Double)) {
      return value.toString();
    }
    String shortest = NumberOutput.toString((Double) value, true);
    if (new BigDecimal(shortest).stripTrailingZeros().precision() > SURE_DIGITS) {
      throw options.invalid(
          "option expression_attribute_values has a number of which SeaTunnel may have cut digits; write it as { N = \"digits\" }");
    }
    return shortest;
  }
}
