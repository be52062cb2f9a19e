package io.cloudconnectors.datahub.sink;

import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.sink.Encoder;
import io.cloudconnectors.core.sink.Entry;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.FieldType;
import io.cloudconnectors.core.value.JsonForm;
import io.cloudconnectors.datahub.client.TopicDefinition;
import io.cloudconnectors.datahub.client.TopicField;
import io.cloudconnectors.datahub.codec.DataHubType;
import io.cloudconnectors.datahub.codec.RecordOutput;
import io.cloudconnectors.datahub.codec.ValueWriter;
import io.cloudconnectors.datahub.codec.ValueWriters;
import java.util.List;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/** Makes one record of each row, straight into the bytes that the service takes. */
final class RecordEncoder implements Encoder {
  /** 4 MB, less what surrounds a record's values in a request. */
  private static final int MAX_RECORD_BYTES = (4 << 20) - 128;

  private static final int SCRATCH_BYTES = 1 << 10;
  private static final int MAX_KEPT_SCRATCH_BYTES = 64 << 10;

  private final DataHubSinkSettings settings;
  private final List<Field> fields;
  private final PartitionKey key;
  private final ToLongFunction<String> hash;

  /** There is one for each value of a record. */
  private final Slot[] slots;

  private RecordOutput values = new RecordOutput(SCRATCH_BYTES);

  private interface Slot {
    void write(SeaTunnelRow row, RecordOutput out);
  }

  /** Fails if the rows cannot fit the topic. */
  RecordEncoder(DataHubSinkSettings settings, TopicDefinition definition) {
    this.settings = settings;
    this.fields = settings.rowType().fields();
    this.key = new PartitionKey(fields, settings.keyFields());
    this.hash = Routes.hash(definition);
    this.slots = definition.isBlob() ? new Slot[] {blob()} : tuple(definition);
  }

  private Slot blob() {
    if (settings.rowKindField() != null) {
      throw misfit("a BLOB topic has no fields; remove row_kind_field");
    }
    ValueWriter asItIs = fields.size() == 1 ? ValueWriters.blob(fields.get(0).type()) : null;
    if (asItIs != null) {
      return slot(0, asItIs, true);
    }
    JsonForm json = JsonForm.of(settings.rowType());
    return (row, out) -> out.value(json.format(row));
  }

  private Slot[] tuple(TopicDefinition definition) {
    Slot[] planned = new Slot[definition.width()];
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      int index = vacancy(definition, planned, field.name());
      TopicField target = definition.fields().get(index);
      if (target.type() == DataHubType.TIMESTAMP) {
        settings.zone().requireKnown(settings.topic().toString(), field);
      }
      ValueWriter writer = ValueWriters.of(field.type(), target.type(), settings.zone().id());
      if (writer == null || (target.notNull() && field.type().kind() == FieldType.Kind.NULL)) {
        throw misfit(
            "field "
                + field.name()
                + " is "
                + field.type()
                + ", which the topic's "
                + target.type()
                + " cannot hold; cast it upstream");
      }
      planned[index] = slot(i, writer, target.notNull());
    }
    if (settings.rowKindField() != null) {
      int index = vacancy(definition, planned, settings.rowKindField());
      if (definition.fields().get(index).type() != DataHubType.STRING) {
        throw misfit("field " + settings.rowKindField() + " (row_kind_field) must be a STRING");
      }
      planned[index] = (row, out) -> out.value(row.getRowKind().name());
    }
    for (int i = 0; i < planned.length; i++) {
      if (planned[i] == null) {
        planned[i] = unfilled(definition.fields().get(i));
      }
    }
    return planned;
  }

  private int vacancy(TopicDefinition definition, Slot[] planned, String name) {
    int index = TopicField.indexOf(definition.fields(), name);
    if (index < 0) {
      throw misfit(
          "the topic has no field "
              + Excerpt.of(name)
              + ", only "
              + TopicField.names(definition.fields())
              + "; append it to the topic, or rename or drop it upstream");
    }
    if (planned[index] != null) {
      throw misfit(
          "field " + name + " would be written twice, since DataHub ignores case; rename one");
    }
    return index;
  }

  private Slot unfilled(TopicField target) {
    if (target.notNull()) {
      throw misfit(
          "the topic's field "
              + target.name()
              + " is NOT NULL, and the rows lack it; add it upstream");
    }
    return (row, out) -> out.nullValue();
  }

  private Slot slot(int index, ValueWriter writer, boolean notNull) {
    Field field = fields.get(index);
    return (row, out) -> {
      Object value = row.getField(index);
      try {
        if (value != null) {
          writer.write(value, out);
        } else if (notNull) {
          throw new BadValueException("the topic takes no null here; fill or filter it upstream");
        } else {
          out.nullValue();
        }
      } catch (BadValueException e) {
        throw e.in(field.name());
      } catch (ClassCastException e) {
        throw field.type().mismatch(Objects.requireNonNull(value)).in(field.name());
      }
    };
  }

  private ConnectorException misfit(String reason) {
    return ConnectorException.invalidJob("Cannot write to " + settings.topic() + ": " + reason);
  }

  @Override
  public Entry encode(SeaTunnelRow row) {
    // One large row among small ones must not hold its memory for ever.
    if (values.capacity() > Math.max(MAX_KEPT_SCRATCH_BYTES, 4L * values.size())) {
      values = new RecordOutput(SCRATCH_BYTES);
    }
    String text = null;
    try {
      text = key.of(row);
      values.clear();
      for (Slot slot : slots) {
        slot.write(row, values);
      }
      if (values.size() > MAX_RECORD_BYTES) {
        throw new BadValueException(
            "the record takes "
                + values.size()
                + " bytes, and DataHub's limit for a request is 4 MB");
      }
    } catch (BadValueException e) {
      throw text == null
          ? ConnectorException.badRow("Cannot write to " + settings.topic() + ": " + e.getMessage())
          : ConnectorException.badRow("write to " + settings.topic(), Excerpt.of(text), e);
    }
    byte[] bytes = values.copy();
    return new PendingRecord(
        text, text == null ? 0 : hash.applyAsLong(text), row.getRowKind(), bytes, slots.length);
  }
}
