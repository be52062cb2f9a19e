package io.cloudconnectors.datahub.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.proto.ProtoReader;
import io.cloudconnectors.core.source.RowBatch;
import io.cloudconnectors.core.source.Schemas;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.FieldType;
import io.cloudconnectors.core.value.Utf8;
import io.cloudconnectors.datahub.client.TopicAddress;
import io.cloudconnectors.datahub.client.TopicClient;
import io.cloudconnectors.datahub.client.TopicField;
import io.cloudconnectors.datahub.codec.DataHubType;
import io.cloudconnectors.datahub.codec.Page;
import io.cloudconnectors.datahub.codec.RowKinds;
import io.cloudconnectors.datahub.codec.ValueReader;
import io.cloudconnectors.datahub.codec.ValueReaders;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import lombok.Getter;
import org.apache.seatunnel.api.table.catalog.Column;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/** Makes a row of each record, straight from the reply's bytes. One thread at a time uses it. */
final class RecordDecoder {
  private final TopicAddress topic;
  private final RecordLayout layout;

  /**
   * These are the planned fields, then those of the metadata, and then any that the topic has
   * gained.
   */
  private final List<Field> fields;

  private final int firstMetadata;
  @Getter private final List<Column> appended = new ArrayList<>();

  /** The fields of the topic as it was last described. */
  private final List<TopicField> topicFields;

  private final RecordLayout.Metadata[] metadata;

  // Each value of a record has a reader, which is null if it is not read, and a place in the row.
  private final @Nullable ValueReader[] readers;
  private final int[] places;

  /** Fails if the topic cannot fill the rows. */
  static void check(TopicAddress topic, RecordLayout layout) {
    new RecordDecoder(topic, layout);
  }

  RecordDecoder(TopicAddress topic, RecordLayout layout) {
    this(topic, layout, layout.topicFields());
  }

  private RecordDecoder(TopicAddress topic, RecordLayout layout, List<TopicField> topicFields) {
    this.topic = topic;
    this.topicFields = topicFields;
    this.layout = layout;
    this.fields = new ArrayList<>(layout.valuesType().fields());
    layout
        .metadata()
        .forEach(each ->
            fields.add(
                FieldType.of(layout.produced().getSeaTunnelRowType()).fields().get(fields.size())));
    this.firstMetadata = layout.valuesType().fields().size();
    this.metadata = layout.metadata().toArray(new RecordLayout.Metadata[0]);
    this.readers = new ValueReader[Math.max(1, topicFields.size())];
    this.places = new int[readers.length];
    if (layout.format() == null) {
      IntStream.range(0, firstMetadata).forEach(this::plan);
      topicFields.subList(layout.topicFields().size(), topicFields.size()).forEach(this::append);
    } else if (layout.format() == RecordLayout.Format.JSON) {
      readers[0] = ValueReaders.json(layout.valuesType());
    } else {
      readers[0] =
          layout.format() == RecordLayout.Format.TEXT ? Utf8::decode : ValueReaders.bytes();
    }
  }

  private void append(TopicField field) {
    if (Field.indexOf(fields, field.name()) >= 0) {
      throw ConnectorException.invalidJob(
          "Cannot read "
              + topic
              + ": it has gained the field "
              + field.name()
              + ", which is the name of a metadata field; rename that");
    }
    appended.add(Schemas.column(field.name(), field.type().natural()));
    fields.add(new Field(field.name(), FieldType.of(field.type().natural())));
    plan(fields.size() - 1);
  }

  /** The decoder for a topic of whose records one has more values than this one knows. */
  RecordDecoder widened(TopicClient client) {
    return client.withRetries(
        "describe",
        () -> {
          List<TopicField> now = client.describe().fields();
          if (Collections.indexOfSubList(now, topicFields) != 0
              || now.size() == topicFields.size()) {
            throw new ServiceFailure(
                ServiceFailure.Kind.TRANSIENT,
                "a record has more values than the topic has fields");
          }
          return new RecordDecoder(topic, layout, now);
        });
  }

  private void plan(int place) {
    Field field = fields.get(place);
    int index = TopicField.indexOf(topicFields, field.name());
    if (index < 0) {
      throw misfit(
          "the topic has no field "
              + Excerpt.of(field.name())
              + ", only "
              + TopicField.names(layout.topicFields()));
    }
    if (readers[index] != null) {
      throw misfit("field " + field.name() + " is there twice, since DataHub ignores case");
    }
    DataHubType type = topicFields.get(index).type();
    readers[index] = ValueReaders.of(type, field.type(), layout.zone());
    places[index] = place;
    if (readers[index] == null) {
      throw misfit(
          "field " + field.name() + " is " + type + ", and cannot be read as " + field.type());
    }
  }

  private ConnectorException misfit(String reason) {
    return ConnectorException.invalidJob(
        "Cannot read " + topic + ": " + reason + "; mend the schema");
  }

  /**
   * Adds the page's current record to the batch, as a row or as a bad record. Returns false, and
   * adds nothing, if it needs a {@link #widened} decoder.
   */
  boolean decode(String shard, Page page, int batchIndex, RowBatch batch) {
    try {
      @Nullable Object[] values = new Object[fields.size()];
      if (readValues(page, values) && layout.growing()) {
        return false;
      }
      for (int i = 0; i < metadata.length; i++) {
        values[firstMetadata + i] = metadata(metadata[i], shard, page, batchIndex);
      }
      SeaTunnelRow row = new SeaTunnelRow(values);
      if (page.rowKind() != null) {
        row.setRowKind(RowKinds.parse(page.rowKind()));
      }
      batch.add(row, page.valuesLength());
    } catch (BadValueException e) {
      batch.reject(
          ConnectorException.badRow(
              "Cannot read "
                  + topic
                  + ": record "
                  + page.sequence()
                  + " of shard "
                  + shard
                  + ", "
                  + e.getMessage()),
          json -> writeRecord(shard, page, json));
    }
    return true;
  }

  /** The record for a dead letter: its values in order as text, or a BLOB as Base64. */
  private void writeRecord(String shard, Page page, JsonGenerator json) throws IOException {
    json.writeStartObject();
    json.writeStringField("shard", shard);
    json.writeNumberField("sequence", page.sequence());
    json.writeNumberField("system_time", page.systemTime());
    json.writeStringField(RowKinds.ATTRIBUTE, page.rowKind());
    json.writeArrayFieldStart("values");
    for (ProtoReader in = page.values(); in.at() < page.valuesEnd(); ) {
      int end = Page.enterValue(in);
      if (end == Page.NULL_VALUE) {
        json.writeNull();
      } else if (layout.format() == null) {
        json.writeString(new String(in.bytes(), in.at(), end - in.at(), UTF_8));
      } else {
        json.writeBinary(in.bytes(), in.at(), end - in.at());
      }
      in.moveTo(Math.max(end, in.at()));
    }
    json.writeEndArray();
    json.writeEndObject();
  }

  /**
   * A record from before a field was appended is short, and that field stays null. One from after
   * the job's start may be long, and then this returns true.
   */
  private boolean readValues(Page page, @Nullable Object[] values) {
    ProtoReader in = page.values();
    for (int i = 0; i < readers.length && in.at() < page.valuesEnd(); i++) {
      int end = Page.enterValue(in);
      if (end == Page.NULL_VALUE) {
        continue;
      }
      ValueReader reader = readers[i];
      if (reader != null && layout.format() == RecordLayout.Format.JSON) {
        spread(reader.read(in.bytes(), in.at(), end - in.at()), values);
      } else if (reader != null) {
        values[places[i]] = read(reader, places[i], in, end);
      }
      in.moveTo(end);
    }
    return in.at() < page.valuesEnd();
  }

  private @Nullable Object read(ValueReader reader, int place, ProtoReader in, int end) {
    try {
      return reader.read(in.bytes(), in.at(), end - in.at());
    } catch (BadValueException e) {
      throw e.in(fields.get(place).name());
    }
  }

  private void spread(@Nullable Object row, @Nullable Object[] values) {
    if (row == null) {
      throw new BadValueException("the JSON value is null, not an object");
    }
    System.arraycopy(((SeaTunnelRow) row).getFields(), 0, values, 0, firstMetadata);
  }

  private Object metadata(RecordLayout.Metadata which, String shard, Page page, int batchIndex) {
    switch (which) {
      case SHARD:
        return shard;
      case BATCH_INDEX:
        return batchIndex;
      case SEQUENCE:
        return page.sequence();
      default:
        return LocalDateTime.ofInstant(Instant.ofEpochMilli(page.systemTime()), layout.zone());
    }
  }
}
