package io.cloudconnectors.dynamodb.sink;

import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.option.OptionBuilders;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.FieldType;
import io.cloudconnectors.core.value.TimeFormat;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import lombok.Value;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.configuration.Options;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.BillingMode;
import software.amazon.awssdk.services.dynamodb.model.CreateTableRequest;
import software.amazon.awssdk.services.dynamodb.model.StreamViewType;
import software.amazon.awssdk.services.dynamodb.model.Tag;

/** What a table gets that the sink creates, beyond its key. An existing table is left as it is. */
@Value
@SuppressWarnings("serial") // Its collections are the JDK's, which are serializable.
class NewTable implements Serializable {
  private static final long serialVersionUID = 1L;

  /** The SDK's own type has a further constant, for values that it does not know. */
  enum View {
    KEYS_ONLY,
    NEW_IMAGE,
    OLD_IMAGE,
    NEW_AND_OLD_IMAGES
  }

  static final Option<String> TTL_ATTRIBUTE =
      OptionBuilders.text("ttl_attribute", "The attribute by which a new table's items expire.");
  static final Option<View> STREAM_VIEW_TYPE =
      Options.key("stream_view_type")
          .enumType(View.class)
          .noDefaultValue()
          .withDescription("Gives a new table a stream with this view type.");
  static final Option<Long> READ_CAPACITY_UNITS =
      Options.key("read_capacity_units")
          .longType()
          .noDefaultValue()
          .withDescription("Makes a new table a provisioned one, with write_capacity_units.");
  static final Option<Long> WRITE_CAPACITY_UNITS =
      Options.key("write_capacity_units")
          .longType()
          .noDefaultValue()
          .withDescription("Makes a new table a provisioned one, with read_capacity_units.");
  static final Option<Map<String, String>> TAGS =
      Options.key("tags").mapType().noDefaultValue().withDescription("The tags of a new table.");

  @Nullable String ttlAttribute;
  @Nullable View view;

  /** These two are 0 for a table on demand. */
  long readUnits;

  long writeUnits;
  Map<String, String> tags;

  static NewTable from(JobOptions options, List<Field> attributes) {
    boolean provisioned = options.has(READ_CAPACITY_UNITS) || options.has(WRITE_CAPACITY_UNITS);
    return new NewTable(
        ttlAttribute(options, attributes),
        options.find(STREAM_VIEW_TYPE),
        provisioned ? options.atLeast(READ_CAPACITY_UNITS, 1) : 0,
        provisioned ? options.atLeast(WRITE_CAPACITY_UNITS, 1) : 0,
        options.has(TAGS) ? options.get(TAGS) : Collections.emptyMap());
  }

  /** The rows need not have the attribute, since other writers may set it. */
  private static @Nullable String ttlAttribute(JobOptions options, List<Field> attributes) {
    String name = options.find(TTL_ATTRIBUTE);
    int index = name == null ? -1 : Field.indexOf(attributes, name);
    if (index < 0) {
      return name;
    }
    FieldType type = attributes.get(index).type();
    TimeFormat format = type.timeFormat();
    if (format == null
        ? !type.kind().isNumber()
        : !format.text().equals(TimeFormat.EPOCH_SECONDS)) {
      throw options.invalid(
          "option ttl_attribute needs a number or a time in epoch_seconds, which "
              + Excerpt.of(name)
              + " is not");
    }
    return attributes.get(index).name();
  }

  void define(CreateTableRequest.Builder table) {
    table.billingMode(readUnits == 0 ? BillingMode.PAY_PER_REQUEST : BillingMode.PROVISIONED);
    if (readUnits > 0) {
      table.provisionedThroughput(
          units -> units.readCapacityUnits(readUnits).writeCapacityUnits(writeUnits));
    }
    if (view != null) {
      StreamViewType type = StreamViewType.fromValue(view.name());
      table.streamSpecification(stream -> stream.streamEnabled(true).streamViewType(type));
    }
    if (!tags.isEmpty()) {
      table.tags(
          tags.entrySet().stream()
              .map(tag -> Tag.builder().key(tag.getKey()).value(tag.getValue()).build())
              .collect(Collectors.toList()));
    }
  }

  /** The same in words. */
  String described() {
    return (readUnits == 0
            ? "on demand"
            : "provisioned with " + readUnits + " read and " + writeUnits + " write units")
        + (view == null ? "" : ", with a stream of " + view)
        + (ttlAttribute == null ? "" : ", with a TTL in " + ttlAttribute);
  }
}
