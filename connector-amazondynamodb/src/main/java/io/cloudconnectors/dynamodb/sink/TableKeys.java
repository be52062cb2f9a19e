package io.cloudconnectors.dynamodb.sink;

import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.sink.TableAdmin;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.FieldType;
import io.cloudconnectors.dynamodb.client.TableClient;
import io.cloudconnectors.dynamodb.client.TableDefinition;
import io.cloudconnectors.dynamodb.codec.Tag;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.Value;
import software.amazon.awssdk.services.dynamodb.model.AttributeDefinition;
import software.amazon.awssdk.services.dynamodb.model.KeySchemaElement;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;

/** The keys of the table and of its indexes, checked against the rows' fields. */
@Value
class TableKeys {
  /** The limits of a partition key and of a sort key. */
  private static final int[] KEY_BYTES = {2048, 1024};

  /** The partition key, and the sort key if there is one. */
  List<String> names;

  /** The most bytes that each attribute may take that is a key of the table or of an index. */
  Map<String, Integer> limits;

  /** Whether the service said so, or only the job. */
  boolean described;

  static TableKeys of(TableDefinition definition, DynamoDbSinkSettings settings) {
    TableDescription table = definition.table();
    if (table != null) {
      return described(table, settings);
    }
    if (definition.presence() == TableAdmin.Presence.MISSING) {
      throw ConnectorException.invalidJob(
          settings.address()
              + " does not exist; check table and region, or set schema_save_mode = CREATE_SCHEMA_WHEN_NOT_EXIST");
    }
    List<String> names =
        declared(
                settings,
                "This role may not call dynamodb:DescribeTable on "
                    + settings.address()
                    + "; allow that, or")
            .stream()
            .map(AttributeDefinition::attributeName)
            .collect(Collectors.toList());
    return new TableKeys(names, limits(Stream.of(names)), false);
  }

  /**
   * The keys that the job gives.
   *
   * @param need begins the message that asks for them
   */
  static List<AttributeDefinition> declared(DynamoDbSinkSettings settings, String need) {
    List<Field> columns = settings.keyColumns();
    if (columns.isEmpty() || columns.size() > KEY_BYTES.length) {
      throw ConnectorException.invalidJob(
          need
              + " set key_columns to the partition key and, if there is one, the sort key"
              + (columns.isEmpty() ? "" : "; " + Field.names(columns) + " are too many"));
    }
    settings.requireFitFor(Field.names(columns));
    List<AttributeDefinition> keys = new ArrayList<>();
    for (Field column : columns) {
      Tag tag = Tag.of(column.type().storedKind());
      if (!tag.isKeyType()) {
        throw ConnectorException.invalidJob(
            "The "
                + column.type()
                + " field "
                + column.name()
                + " cannot be a key of "
                + settings.address()
                + "; choose key_columns that are text, numbers, times or bytes");
      }
      keys.add(
          AttributeDefinition.builder()
              .attributeName(column.name())
              .attributeType(tag.name())
              .build());
    }
    return keys;
  }

  private static TableKeys described(TableDescription table, DynamoDbSinkSettings settings) {
    List<String> names = TableClient.keyNames(table.keySchema());
    settings.requireFitFor(names);
    if (settings.itemColumn() == null) {
      checkFields(table, names, settings);
    }
    Stream<List<KeySchemaElement>> indexes =
        Stream.concat(
            table.globalSecondaryIndexes().stream().map(index -> index.keySchema()),
            table.localSecondaryIndexes().stream().map(index -> index.keySchema()));
    return new TableKeys(
        names, limits(Stream.concat(Stream.of(names), indexes.map(TableClient::keyNames))), true);
  }

  private static void checkFields(
      TableDescription table, List<String> names, DynamoDbSinkSettings settings) {
    List<String> fields = Field.names(settings.fields());
    for (AttributeDefinition key : table.attributeDefinitions()) {
      String name = key.attributeName();
      int index = fields.indexOf(name);
      if (index < 0 && names.contains(name)) {
        throw ConnectorException.invalidJob(
            "The rows have no field "
                + name
                + ", which is a key of "
                + settings.address()
                + "; give it one in key_templates, or rename one of "
                + Excerpt.of(fields));
      }
      Tag needed = Tag.valueOf(key.attributeTypeAsString());
      FieldType type = index < 0 ? null : settings.fields().get(index).type();
      if (type != null && Tag.of(type.storedKind()) != needed) {
        throw ConnectorException.invalidJob(
            "The field "
                + name
                + " is "
                + type
                + ", but as a key of "
                + settings.address()
                + " or of its indexes it must be "
                + needed.described()
                + "; cast it upstream");
      }
    }
  }

  /**
   * Each key's limit, from the key schemas of the table and its indexes. In a schema of more than
   * two attributes all get the larger limit, and the service applies the smaller where it must.
   */
  private static Map<String, Integer> limits(Stream<List<String>> schemas) {
    Map<String, Integer> limits = new HashMap<>();
    schemas.forEach(names -> {
      for (int i = 0; i < names.size(); i++) {
        limits.merge(names.get(i), KEY_BYTES[names.size() == KEY_BYTES.length ? i : 0], Math::min);
      }
    });
    return limits;
  }
}
