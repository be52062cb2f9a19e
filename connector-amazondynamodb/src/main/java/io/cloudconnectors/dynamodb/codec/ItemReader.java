package io.cloudconnectors.dynamodb.codec;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/** Reads an item in DynamoDB JSON into a row. Many threads use one. */
@FunctionalInterface
public interface ItemReader {
  /**
   * Reads from the item's first token to its last.
   *
   * @param source all that the parser reads, so that a part can be taken as it stands
   */
  SeaTunnelRow read(JsonParser json, byte[] source) throws IOException;
}
