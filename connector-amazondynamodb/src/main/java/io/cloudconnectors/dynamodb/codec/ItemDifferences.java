package io.cloudconnectors.dynamodb.codec;

import io.cloudconnectors.core.verify.Comparison;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Compares attributes by their values: 1.0 equals 1, and neither maps nor sets have an order. */
public final class ItemDifferences {
  private ItemDifferences() {}

  /** Adds each innermost value that differs. A side is null where it has no such attribute. */
  public static void find(
      String path,
      @Nullable RawJson expected,
      @Nullable RawJson found,
      List<Comparison.Difference> into)
      throws IOException {
    if (expected != null && found != null) {
      if (expected.isSpelledLike(found)) {
        return;
      }
      Map<String, RawJson> expectedParts = expected.parts();
      Map<String, RawJson> foundParts = found.parts();
      if (expectedParts == null && foundParts == null && expected.value().equals(found.value())) {
        return;
      }
      if (expectedParts != null && foundParts != null && expected.tag() == found.tag()) {
        find(expected.tag() == Tag.M ? path + "." : path, expectedParts, foundParts, into);
        return;
      }
    }
    if (expected != null || found != null) {
      into.add(
          new Comparison.Difference(
              path, Objects.toString(expected, null), Objects.toString(found, null)));
    }
  }

  /** The same for all attributes of two items. The prefix goes before their names. */
  public static void find(
      String prefix,
      Map<String, RawJson> expected,
      Map<String, RawJson> found,
      List<Comparison.Difference> into)
      throws IOException {
    for (Map.Entry<String, RawJson> attribute : expected.entrySet()) {
      RawJson stored = found.get(attribute.getKey());
      if (stored == null || !stored.isSpelledLike(attribute.getValue())) {
        find(prefix + attribute.getKey(), attribute.getValue(), stored, into);
      }
    }
    for (Map.Entry<String, RawJson> attribute : found.entrySet()) {
      if (!expected.containsKey(attribute.getKey())) {
        find(prefix + attribute.getKey(), null, attribute.getValue(), into);
      }
    }
  }
}
