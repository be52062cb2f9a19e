package io.cloudconnectors.datahub.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.proto.ProtoWriter;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import org.apache.seatunnel.api.table.type.RowKind;
import org.jspecify.annotations.Nullable;

/** A row's kind as a record's attribute. An INSERT has none. */
public final class RowKinds {
  public static final String ATTRIBUTE = "row_kind";

  private static final Map<RowKind, byte[]> ENCODED = new EnumMap<>(RowKind.class);

  static {
    for (RowKind kind : RowKind.values()) {
      ENCODED.put(kind, kind == RowKind.INSERT ? new byte[0] : encode(kind));
    }
  }

  private RowKinds() {}

  private static byte[] encode(RowKind kind) {
    ProtoWriter pair = new ProtoWriter(0);
    pair.bytes(1, ATTRIBUTE.getBytes(UTF_8));
    pair.bytes(2, kind.name().getBytes(UTF_8));
    ProtoWriter attributes = new ProtoWriter(0);
    attributes.begin(8, ProtoWriter.sizeOf(pair.size()));
    attributes.bytes(1, pair.finish());
    return attributes.finish();
  }

  /** A record's field of attributes, with its tag. */
  public static byte[] attributes(RowKind kind) {
    return Objects.requireNonNull(ENCODED.get(kind));
  }

  /** It also takes the short forms, such as "-U". */
  public static RowKind parse(String text) {

    for (RowKind kind : ENCODED.keySet()) {
      if (spells(text, kind)) {
        return kind;
      }
    }
    throw new BadValueException(
        "attribute row_kind is " + Excerpt.quoted(text) + ", not one of " + ENCODED.keySet());
  }

  public static boolean isBefore(@Nullable String text) {
    return text != null && spells(text, RowKind.UPDATE_BEFORE);
  }

  private static boolean spells(String text, RowKind kind) {
    String word = text.trim();
    return kind.name().equalsIgnoreCase(word) || kind.shortString().equalsIgnoreCase(word);
  }
}
