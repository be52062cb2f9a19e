package io.cloudconnectors.dynamodb.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.value.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import lombok.Getter;

/** One item's DynamoDB JSON as it is written, and its size as the service counts it. Reusable. */
public final class ItemOutput {
  static final int MAX_ITEM_BYTES = 400 * 1024;

  private final ByteArrayBuilder buffer = new ByteArrayBuilder();
  @Getter private JsonGenerator json;
  @Getter private int size;

  public ItemOutput() {
    json = generator();
  }

  private JsonGenerator generator() {
    try {
      return Json.FACTORY
          .createGenerator(buffer)
          .enable(JsonWriteFeature.WRITE_NUMBERS_AS_STRINGS.mappedFeature());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The bytes that the content writes to {@link #json}. */
  public byte[] capture(Json.Content content) {
    if (!json.getOutputContext().inRoot()) {
      // The last item failed part-way.
      json = generator();
    }
    buffer.reset();
    size = 0;
    try {
      content.writeTo(json);
      json.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return buffer.toByteArray();
  }

  /**
   * This is called before the bytes are written, so that a huge value is refused without being
   * copied.
   */
  void count(int bytes) {
    if (bytes > MAX_ITEM_BYTES - size) {
      throw new BadValueException(
          "with this value the item is larger than DynamoDB's limit of 400 KB");
    }
    size += bytes;
  }
}
