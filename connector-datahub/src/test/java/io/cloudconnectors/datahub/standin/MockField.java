package io.cloudconnectors.datahub.standin;

import com.aliyun.datahub.client.model.protobuf.DatahubProtos.FieldData;
import com.fasterxml.jackson.databind.DeserializationFeature;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Set;

/** A field of a TUPLE topic, with the service's checks on its name and values. */
public record MockField(String name, String type, boolean notNull) {
  private static final int MAX_STRING_BYTES = 2 << 20;
  private static final Set<String> TYPES =
      Set.of(
          "TINYINT SMALLINT INTEGER BIGINT FLOAT DOUBLE DECIMAL BOOLEAN STRING JSON TIMESTAMP"
              .split(" "));

  public MockField {
    name = MockTopic.checkedName(name);
    type = type.toUpperCase(Locale.ROOT);
    if (name.equals("system_time") || !TYPES.contains(type)) {
      throw Refusal.invalid("Bad field " + name + " of type " + type + ".");
    }
  }

  /** Reads "name TYPE", or "name TYPE NOT NULL". */
  public static MockField of(String declaration) {
    String[] words = declaration.split(" ");
    return new MockField(words[0], words[1], declaration.endsWith(" NOT NULL"));
  }

  void check(FieldData data) {
    if (!data.hasValue()) {
      if (notNull) {
        throw Refusal.malformed("Field " + name + " may not be null.");
      }
    } else if (data.getValue().size() > MAX_STRING_BYTES
        || !data.getValue().isValidUtf8()
        || !holds(data.getValue().toStringUtf8())) {
      throw Refusal.malformed("The value of field " + name + " is no " + type + ".");
    }
  }

  private boolean holds(String text) {
    try {
      return switch (type) {
        case "TINYINT" -> within(text, Byte.MIN_VALUE, Byte.MAX_VALUE);
        case "SMALLINT" -> within(text, Short.MIN_VALUE, Short.MAX_VALUE);
        case "INTEGER" -> within(text, Integer.MIN_VALUE, Integer.MAX_VALUE);
        case "BIGINT" -> within(text, -Long.MAX_VALUE, Long.MAX_VALUE);
        case "TIMESTAMP" -> within(text, -62135798400000000L, 253402271999000000L);
        case "FLOAT", "DOUBLE" ->
            text.matches("(?i)[+-]?(nan|inf|infinity)") || Double.valueOf(text) != null;
        case "DECIMAL" -> new BigDecimal(text).toPlainString().equals(text);
        case "BOOLEAN" -> text.equals("true") || text.equals("false");
        case "JSON" ->
            !Wire.JSON
                .reader(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .readTree(text)
                .isMissingNode();
        default -> true;
      };
    } catch (NumberFormatException | IOException unreadable) {
      return false;
    }
  }

  private static boolean within(String text, long least, long most) {
    long value = Long.parseLong(text);
    return value >= least && value <= most;
  }
}
