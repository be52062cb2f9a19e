package io.cloudconnectors.dynamodb.stream;

import io.cloudconnectors.dynamodb.codec.ItemReader;
import java.util.List;
import lombok.Value;

/** How a stream's records become rows. */
@Value
public class ChangeLayout {
  ItemReader reader;
  List<String> keyNames;

  /** Whether the rows have only key fields, which a stream of any view type fills. */
  boolean keysOnly;
}
