package io.cloudconnectors.core.source.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.value.Json;
import io.cloudconnectors.core.value.TypeJson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import lombok.Getter;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelDataType;

/** One line of a sink's dead letters. Its row stays text until the table's types are settled. */
@Getter
final class Letter {
  /** The file and the line, for messages. */
  private final String place;

  private final byte[] line;
  private Instant time = Instant.EPOCH;
  private String table = "";

  /**
   * The table's id in its job. Letters of format versions 1 to 4 have neither this, nor types, key
   * and notes.
   */
  private String path = "";

  private RowKind kind = RowKind.INSERT;
  private Map<String, SeaTunnelDataType<?>> types = Collections.emptyMap();
  private final List<String> key = new ArrayList<>();
  private final Map<String, String> notes = new HashMap<>();
  private int rowStart = -1;

  Letter(String place, byte[] line) {
    this.place = place;
    this.line = line;
    try (JsonParser json = Json.parserAt(line, 0)) {
      for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
        json.nextToken();
        read(name, json);
      }
      if (rowStart < 0 || table.isEmpty() || json.nextToken() != null) {
        throw new BadValueException("it is not one dead letter of a sink, with a table and a row");
      }
    } catch (IOException e) {
      throw unreadable("it is not valid JSON");
    } catch (BadValueException | DateTimeException e) {
      throw unreadable(String.valueOf(e.getMessage()));
    }
  }

  private void read(String name, JsonParser json) throws IOException {
    switch (name) {
      case "time":
        time = Instant.parse(json.getText());
        break;
      case "table":
        table = json.getText();
        break;
      case "path":
        path = json.getText();
        break;
      case "kind":
        kind = kindOf(json.getText());
        break;
      case "types":
        types = TypeJson.readFields(json);
        return;
      case "key":
        for (String field = json.nextTextValue(); field != null; field = json.nextTextValue()) {
          key.add(field);
        }
        return;
      case "notes":
        for (String note = json.nextFieldName(); note != null; note = json.nextFieldName()) {
          notes.put(note, String.valueOf(json.nextTextValue()));
        }
        return;
      case "row":
        rowStart = json.isExpectedStartObjectToken() ? Json.offset(json) : -1;
        break;
      default:
        break;
    }
    json.skipChildren();
  }

  private static RowKind kindOf(String text) {
    return Arrays.stream(RowKind.values())
        .filter(each -> each.name().equalsIgnoreCase(text.trim()))
        .findAny()
        .orElseThrow(() ->
            new BadValueException("its kind must be one of " + Arrays.toString(RowKind.values())));
  }

  /**
   * The row as JSON. It fails if a field is not among these, which a row's parser would pass over.
   */
  String row(List<String> fields) {
    try (JsonParser json = Json.parserAt(line, rowStart)) {
      for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
        if (!fields.contains(name)) {
          throw unreadable(
              "its field "
                  + Excerpt.quoted(name)
                  + " has no type; the fields are "
                  + Excerpt.of(fields));
        }
        json.nextToken();
        json.skipChildren();
      }
      return new String(line, rowStart, Json.offset(json) + 1, UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  ConnectorException unreadable(String reason) {
    return ConnectorException.invalidJob("Cannot replay " + place + ": " + reason);
  }
}
