package io.cloudconnectors.bigtable.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import io.cloudconnectors.bigtable.codec.RowKey;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.source.RowBatch;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.FieldType;
import io.cloudconnectors.core.value.Json;
import io.cloudconnectors.core.value.Utf8;
import java.io.IOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/**
 * Makes rows of the fields that a {@link ColumnSample} has found. A cell that has no field, or is
 * no text where its field is, goes into the last field as JSON. The filter lets only each column's
 * newest cell through.
 */
final class SampledRowDecoder implements Decoder {
  static final String EXTRAS = "_extra";

  private final String action;
  private final List<Field> fields;
  private final Map<String, Integer> indexes = new HashMap<>();
  private final Map<String, byte[]> extras = new LinkedHashMap<>();

  private @Nullable Object[] values = new Object[0];
  private RowKey key = RowKey.EMPTY;
  private String family = "";
  private String column = "";

  SampledRowDecoder(String table, List<Field> fields) {
    this.action = "read " + table;
    this.fields = fields;
    for (int i = 1; i < fields.size() - 1; i++) {
      indexes.put(fields.get(i).name(), i);
    }
  }

  /**
   * Returns null unless the bytes are UTF-8 without control characters other than tabs and line
   * breaks.
   */
  static @Nullable String textOf(byte[] bytes, int from, int length) {
    for (int i = from; i < from + length; i++) {
      if (bytes[i] >= 0
          && bytes[i] < ' '
          && bytes[i] != '\t'
          && bytes[i] != '\n'
          && bytes[i] != '\r') {
        return null;
      }
    }
    return com.google.common.base.Utf8.isWellFormed(bytes, from, length)
        ? new String(bytes, from, length, UTF_8)
        : null;
  }

  @Override
  public void begin(RowKey next) {
    key = next;
    values = new Object[fields.size()];
    extras.clear();
  }

  @Override
  public void family(byte[] bytes, int from, int length) {
    family = Utf8.decode(bytes, from, length);
  }

  /**
   * No family has a slash in its name, so that sets a qualifier in Base64 apart from one that is
   * text.
   */
  @Override
  public void qualifier(byte[] bytes, int from, int length) {
    String text = textOf(bytes, from, length);
    column =
        text != null
            ? family + ":" + text
            : family
                + "/base64:"
                + Base64.getEncoder()
                    .encodeToString(Arrays.copyOfRange(bytes, from, from + length));
  }

  @Override
  public void cell(long micros, byte[] bytes, int from, int length) {
    Integer index = indexes.get(column);
    Object value = index == null ? null : valueOf(index, bytes, from, length);
    if (index != null && value != null) {
      values[index] = value;
    } else if (length > 0 || !column.equals(family + ":")) {
      // An empty cell under the empty qualifier only keeps its row in existence.
      extras.put(column, Arrays.copyOfRange(bytes, from, from + length));
    }
  }

  private @Nullable Object valueOf(int index, byte[] bytes, int from, int length) {
    return fields.get(index).type().kind() == FieldType.Kind.STRING
        ? textOf(bytes, from, length)
        : Arrays.copyOfRange(bytes, from, from + length);
  }

  @Override
  public void finish(long wireBytes, RowBatch batch) {
    values[0] = valueOf(0, key.bytes(), 0, key.bytes().length);
    if (values[0] == null) {
      throw ConnectorException.invalidJob(
          "Cannot "
              + action
              + ": the sampled keys were all text, but "
              + key
              + " is not; give a schema whose rowkey is BYTES");
    }
    values[fields.size() - 1] = extras.isEmpty() ? null : Json.text(this::writeExtras);
    batch.add(new SeaTunnelRow(values), wireBytes);
  }

  private void writeExtras(JsonGenerator json) throws IOException {
    json.writeStartObject();
    for (Map.Entry<String, byte[]> cell : extras.entrySet()) {
      String text = textOf(cell.getValue(), 0, cell.getValue().length);
      if (text != null) {
        json.writeStringField(cell.getKey(), text);
      } else {
        json.writeObjectFieldStart(cell.getKey());
        json.writeBinaryField("base64", cell.getValue());
        json.writeEndObject();
      }
    }
    json.writeEndObject();
  }
}
