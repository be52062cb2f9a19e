package io.cloudconnectors.datahub.source;

import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.option.TimeZoneOption;
import io.cloudconnectors.core.source.Schemas;
import io.cloudconnectors.core.source.SourceOptions;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.FieldHint;
import io.cloudconnectors.core.value.FieldType;
import io.cloudconnectors.core.value.TableHints;
import io.cloudconnectors.datahub.DataHubOptions;
import io.cloudconnectors.datahub.client.TopicAddress;
import io.cloudconnectors.datahub.client.TopicDefinition;
import io.cloudconnectors.datahub.client.TopicField;
import java.io.Serializable;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import lombok.Value;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.catalog.Column;
import org.apache.seatunnel.api.table.catalog.TableSchema;
import org.apache.seatunnel.api.table.type.BasicType;
import org.apache.seatunnel.api.table.type.LocalTimeType;
import org.apache.seatunnel.api.table.type.PrimitiveByteArrayType;
import org.apache.seatunnel.api.table.type.SeaTunnelDataType;
import org.jspecify.annotations.Nullable;

/** How a topic's records become a job's rows: the fields that are read, then any metadata. */
@Value
@SuppressWarnings("serial") // Its collections are the JDK's, which are serializable.
class RecordLayout implements Serializable {
  private static final long serialVersionUID = 1L;

  private static final String BLOB_FIELD = "data";

  /** The values of {@code format}. */
  enum Format {
    BYTES,
    TEXT,
    JSON
  }

  /** What the service knows of a record beyond its values. */
  enum Metadata {
    SHARD,
    SEQUENCE,
    SYSTEM_TIME,
    BATCH_INDEX
  }

  CatalogTable produced;

  /** A ROW of the fields that come from the record's values. */
  FieldType valuesType;

  /** It is empty for a BLOB topic. */
  List<TopicField> topicFields;

  /** It is null for a TUPLE topic. */
  @Nullable Format format;

  List<Metadata> metadata;
  ZoneId zone;

  /** Whether the rows have all of the topic's fields, and so also get those that it gains. */
  boolean growing;

  static RecordLayout from(JobOptions options, TopicAddress topic, TopicDefinition definition) {
    CatalogTable table =
        options.has(SourceOptions.SCHEMA)
            ? Schemas.declared(DataHubOptions.PLUGIN, options, topic.name())
            : Schemas.named(
                DataHubOptions.PLUGIN, options, topic.name(), natural(options, definition));
    FieldType valuesType = FieldType.of(table.getSeaTunnelRowType());
    Format format = null;
    if (definition.isBlob()) {
      format = format(options, valuesType.fields());
    } else if (options.has(DataHubSourceFactory.FORMAT)) {
      throw options.invalid("option format is for BLOB topics, and " + topic + " has fields");
    }
    List<Metadata> metadata = new ArrayList<>();
    List<Column> columns = new ArrayList<>(table.getTableSchema().getColumns());
    for (Metadata each : Metadata.values()) {
      String name = options.find(option(each));
      if (name != null) {
        if (columns.stream().anyMatch(column -> column.getName().equalsIgnoreCase(name))) {
          throw options.invalid(
              "option "
                  + option(each).key()
                  + " adds a field, and there is a "
                  + name
                  + " already");
        }
        metadata.add(each);
        columns.add(Schemas.column(name, type(each)));
      }
    }
    ZoneId zone = TimeZoneOption.from(options);
    CatalogTable produced = Schemas.withColumns(table, columns);
    if (!zone.equals(ZoneOffset.UTC)) {
      produced = hint(produced, FieldHint.LOCAL_TIME, FieldType.Kind.TIMESTAMP);
      // This tells the same of a field that is appended later.
      produced = TableHints.withNote(produced, TimeZoneOption.TIME_ZONE.key(), zone.getId());
    }
    if (!options.has(SourceOptions.SCHEMA)) {
      produced = hint(produced, FieldHint.ANY_SCALE, FieldType.Kind.DECIMAL);
    }
    return new RecordLayout(
        produced,
        valuesType,
        definition.fields(),
        format,
        metadata,
        zone,
        !options.has(SourceOptions.SCHEMA) && !definition.isBlob());
  }

  private static CatalogTable hint(CatalogTable table, FieldHint hint, FieldType.Kind ofKind) {
    return TableHints.withFields(
        table,
        hint,
        FieldType.of(table.getSeaTunnelRowType()).fields().stream()
            .filter(field -> field.type().kind() == ofKind)
            .map(Field::name)
            .collect(Collectors.toList()));
  }

  private static TableSchema natural(JobOptions options, TopicDefinition definition) {
    TableSchema.Builder schema = TableSchema.builder();
    for (TopicField field : definition.fields()) {
      schema.column(Schemas.column(field.name(), field.type().natural()));
    }
    if (definition.isBlob()) {
      Format format = options.find(DataHubSourceFactory.FORMAT);
      if (format == Format.JSON) {
        throw options.invalid("format = json needs a schema");
      }
      schema.column(
          Schemas.column(
              BLOB_FIELD,
              format == Format.TEXT ? BasicType.STRING_TYPE : PrimitiveByteArrayType.INSTANCE));
    }
    return schema.build();
  }

  /** By default, this is the reverse of what the sink does with such rows. */
  private static Format format(JobOptions options, List<Field> fields) {
    Format fitting = Format.JSON;
    if (fields.size() == 1 && fields.get(0).type().kind() == FieldType.Kind.BYTES) {
      fitting = Format.BYTES;
    } else if (fields.size() == 1 && fields.get(0).type().kind() == FieldType.Kind.STRING) {
      fitting = Format.TEXT;
    }
    Format chosen = options.find(DataHubSourceFactory.FORMAT);
    if (chosen != null && chosen != Format.JSON && chosen != fitting) {
      throw options.invalid(
          "format = bytes takes a schema of one BYTES field, and format = text one of one STRING");
    }
    return chosen == null ? fitting : chosen;
  }

  private static Option<String> option(Metadata metadata) {
    switch (metadata) {
      case SHARD:
        return DataHubSourceFactory.SHARD_FIELD;
      case SEQUENCE:
        return DataHubSourceFactory.SEQUENCE_FIELD;
      case BATCH_INDEX:
        return DataHubSourceFactory.BATCH_INDEX_FIELD;
      default:
        return DataHubSourceFactory.SYSTEM_TIME_FIELD;
    }
  }

  private static SeaTunnelDataType<?> type(Metadata metadata) {
    switch (metadata) {
      case SHARD:
        return BasicType.STRING_TYPE;
      case SEQUENCE:
        return BasicType.LONG_TYPE;
      case BATCH_INDEX:
        return BasicType.INT_TYPE;
      default:
        return LocalTimeType.LOCAL_DATE_TIME_TYPE;
    }
  }
}
