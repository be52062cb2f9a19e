package io.cloudconnectors.dynamodb.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.Json;
import io.cloudconnectors.dynamodb.client.WireClient;
import io.cloudconnectors.dynamodb.codec.ItemKey;
import io.cloudconnectors.dynamodb.codec.Tag;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Checks the job's idea of a table's key where DescribeTable is denied: under a wrong key, changes
 * to one item would overtake each other. It asks to delete one random key twice in a batch, which
 * the service always rejects, either as a duplicate or as a key of the wrong shape.
 */
final class KeyProbe {
  private KeyProbe() {}

  static void check(WireClient wire, DynamoDbSinkSettings settings, List<String> names) {
    ItemKey key = new ItemKey(settings.keyColumns().stream().map(KeyProbe::randomPart).toArray());
    byte[] request =
        Json.text(
                json -> {
                  json.writeStartObject();
                  json.writeObjectFieldStart("RequestItems");
                  json.writeArrayFieldStart(settings.address().table());
                  BatchWrites.writeDelete(json, key, names);
                  BatchWrites.writeDelete(json, key, names);
                  json.writeEndArray();
                  json.writeEndObject();
                  json.writeEndObject();
                })
            .getBytes(UTF_8);
    String answer =
        settings
            .address()
            .retries()
            .call("write to " + settings.address(), () -> answer(wire, request));
    if (answer.contains("does not match the schema")) {
      throw ConnectorException.invalidJob(
          names
              + " is not the key of "
              + settings.address()
              + "; correct key_columns, or allow dynamodb:DescribeTable");
    }
  }

  /** Any other lasting refusal says nothing of the key, and the first write will meet it too. */
  private static String answer(WireClient wire, byte[] request) throws IOException {
    try {
      return new String(wire.call("BatchWriteItem", request), UTF_8);
    } catch (ServiceFailure e) {
      if (e.mayPass()) {
        throw e;
      }
      return e.getMessage();
    }
  }

  private static Object randomPart(Field column) {
    BigInteger digits = new BigInteger(120, ThreadLocalRandom.current());
    switch (Tag.of(column.type().storedKind())) {
      case N:
        return digits;
      case B:
        return ByteBuffer.wrap(digits.toByteArray());
      default:
        return digits.toString();
    }
  }
}
