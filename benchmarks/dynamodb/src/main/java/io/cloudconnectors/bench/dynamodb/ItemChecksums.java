package io.cloudconnectors.bench.dynamodb;

import io.cloudconnectors.testkit.Receipt;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds the items of a BatchWriteItem body in one pass that builds no tree. A checksum covers an
 * item's names, types and values, but not the order of attributes or the zeros that end a fraction.
 */
final class ItemChecksums {
  private static final int ITEM = "Item".hashCode();
  private static final int ID = "id".hashCode();
  private static final int STRING = "S".hashCode();
  private static final int STRING_SET = "SS".hashCode();
  private static final int LIST = "L".hashCode();
  private static final int NUMBER = "N".hashCode();

  /** One put, by the number in its id. */
  record Put(long key, long checksum) {}

  private final byte[] json;
  private final List<Put> puts = new ArrayList<>(25);
  private int at;
  private int textStart;
  private int textEnd;
  private long key;

  private ItemChecksums(byte[] json, int start) {
    this.json = json;
    this.at = start;
  }

  static List<Put> ofBatch(ByteBuffer body) {
    ItemChecksums checksums = new ItemChecksums(body.array(), body.arrayOffset());
    checksums.value();
    return checksums.puts;
  }

  static long ofItem(byte[] item) {
    return new ItemChecksums(item, 0).value();
  }

  private long value() {
    return switch (nextToken()) {
      case '"' -> text();
      case '{' -> object();
      case '[' -> array(false);
      default -> literal();
    };
  }

  private byte nextToken() {
    while (json[at] == ',' || json[at] == ':' || json[at] <= ' ') {
      at++;
    }
    return json[at];
  }

  private long object() {
    long sum = 1;
    at++;
    while (nextToken() != '}') {
      int name = text();
      long value = name == NUMBER ? number() : name == STRING_SET ? stringsAsList() : value();
      name = name == STRING_SET ? LIST : name;
      if (name == ID) {
        key = 0;
        for (int i = textStart + 1; i < textEnd; i++) {
          key = 10 * key + (json[i] - '0');
        }
      } else if (name == ITEM) {
        puts.add(new Put(key, value));
      }
      sum += Receipt.mix(Receipt.mix(name) + value);
    }
    at++;
    return sum;
  }

  /** A set counts as the list of its members. */
  private long stringsAsList() {
    nextToken();
    return array(true);
  }

  private long array(boolean untagged) {
    long hash = 2;
    at++;
    while (nextToken() != ']') {
      hash =
          Receipt.mix(hash + (untagged ? 1 + Receipt.mix(Receipt.mix(STRING) + text()) : value()));
    }
    at++;
    return hash;
  }

  /** The same as {@link String#hashCode} for ASCII. */
  private int text() {
    int hash = 0;
    int i = at + 1;
    textStart = i;
    for (; json[i] != '"'; i++) {
      hash = 31 * hash + json[i];
    }
    textEnd = i;
    at = i + 1;
    return hash;
  }

  private long number() {
    nextToken();
    long hash = 0;
    long significant = 0;
    boolean fraction = false;
    for (at++; json[at] != '"'; at++) {
      byte digit = json[at];
      hash = 31 * hash + digit;
      fraction |= digit == '.';
      if (!fraction || digit > '0') {
        significant = hash;
      }
    }
    at++;
    return significant;
  }

  private long literal() {
    byte first = json[at];
    at += first == 'f' ? "false".length() : "true".length();
    return first;
  }
}
