package io.cloudconnectors.core.value;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.Excerpt;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** The one JSON factory, set up for data: services, not the parser, limit sizes. */
public final class Json {
  public static final JsonFactory FACTORY =
      new JsonFactoryBuilder()
          .rootValueSeparator((String) null)
          // By default buffers are thread-local, and on an engine's thread would keep our classes
          // loaded.
          .recyclerPool(JsonRecyclerPools.newConcurrentDequePool())
          // Names are users' map keys, of which there may be no end.
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .build())
          .build();

  private Json() {}

  /** Writes one JSON value. */
  @FunctionalInterface
  public interface Content {
    void writeTo(JsonGenerator json) throws IOException;
  }

  /** A parser at the first token of the value that starts there. Its offsets count from there. */
  public static JsonParser parserAt(byte[] bytes, int start) throws IOException {
    JsonParser json = FACTORY.createParser(bytes, start, bytes.length - start);
    json.nextToken();
    return json;
  }

  /** Where the current token starts, for a parser of bytes. */
  public static int offset(JsonParser json) {
    return (int) json.currentTokenLocation().getByteOffset();
  }

  /** How many objects and arrays are open, counting one that the current token opens. */
  public static int depth(JsonParser json) {
    return json.getParsingContext().getNestingDepth();
  }

  /** Skips to the last token of the object or array that was opened at this {@link #depth}. */
  public static void leave(JsonParser json, int depth) throws IOException {
    while (depth(json) >= depth) {
      json.nextToken();
    }
  }

  /** The fault of text that the parser has refused. */
  public static BadValueException unreadable(String text, @Nullable IOException refusal) {
    return new BadValueException(
        Excerpt.quoted(text)
            + (refusal instanceof StreamConstraintsException
                ? " is nested deeper than 1,000 levels, or has a number of over 1,000 digits"
                : " is not valid JSON"));
  }

  public static String text(Content content) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = FACTORY.createGenerator(text)) {
      content.writeTo(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }
}
