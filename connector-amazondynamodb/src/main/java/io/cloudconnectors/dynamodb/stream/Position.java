package io.cloudconnectors.dynamodb.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import lombok.Value;

/** Where a shard's reading stands: at the last record that was read. */
@Value
class Position {
  /** The record's time, in seconds of the epoch. */
  long time;

  String sequence;

  /** Checkpoints keep it as text, with a space between the two. */
  byte[] toBytes() {
    return (time + " " + sequence).getBytes(UTF_8);
  }

  static Position fromBytes(byte[] bytes) {
    String[] parts = new String(bytes, UTF_8).split(" ", 2);
    return new Position(Long.parseLong(parts[0]), parts[1]);
  }
}
