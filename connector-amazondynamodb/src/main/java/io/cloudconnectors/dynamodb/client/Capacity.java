package io.cloudconnectors.dynamodb.client;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.option.JobOptions;
import java.io.IOException;
import java.io.Serializable;
import java.util.stream.Stream;
import lombok.Value;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.configuration.Options;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.OnDemandThroughput;
import software.amazon.awssdk.services.dynamodb.model.ProvisionedThroughputDescription;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;

/** How much of a table's read or write capacity a job allows itself, over all its tasks. */
@Value
public class Capacity implements Serializable {
  private static final long serialVersionUID = 1L;

  public static final Option<Double> MAX_CAPACITY_UNITS =
      Options.key("max_capacity_units")
          .doubleType()
          .noDefaultValue()
          .withDescription("The most capacity units that the whole job uses in a second.");
  public static final Option<Double> MAX_CAPACITY_PERCENT =
      Options.key("max_capacity_percent")
          .doubleType()
          .noDefaultValue()
          .withDescription("The same, as a share of the table's capacity at start.");

  /** AWS's default quota for an on-demand table, which reports a provisioned capacity of 0. */
  private static final long ON_DEMAND_UNITS = 40_000;

  double units;
  double percent;

  public static Capacity from(JobOptions options) {
    options.requireAtMostOne(MAX_CAPACITY_UNITS, MAX_CAPACITY_PERCENT);
    double percent = options.rate(MAX_CAPACITY_PERCENT);
    if (options.has(MAX_CAPACITY_PERCENT) && percent > 100) {
      throw options.invalid("option max_capacity_percent must be at most 100, not " + percent);
    }
    return new Capacity(options.rate(MAX_CAPACITY_UNITS), percent);
  }

  public boolean isLimited() {
    return Math.min(units, percent) < JobOptions.UNLIMITED;
  }

  /**
   * Write units a second, or {@link JobOptions#UNLIMITED}. The table is null if it may not be
   * described.
   */
  public double writeUnits(@Nullable TableDescription table) {
    if (percent == JobOptions.UNLIMITED) {
      return units;
    }
    TableDescription known = described(table);
    return share(
        known.provisionedThroughput() == null
            ? null
            : known.provisionedThroughput().writeCapacityUnits(),
        known.onDemandThroughput() == null
            ? null
            : known.onDemandThroughput().maxWriteRequestUnits());
  }

  /** The same for reads of the table, or of its index of this name if that has its own capacity. */
  public double readUnits(@Nullable TableDescription table, @Nullable String index) {
    if (percent == JobOptions.UNLIMITED) {
      return units;
    }
    TableDescription known = described(table);
    return known.globalSecondaryIndexes().stream()
        .filter(each -> each.indexName().equals(index))
        .map(each -> readShare(each.provisionedThroughput(), each.onDemandThroughput()))
        .findAny()
        .orElseGet(() -> readShare(known.provisionedThroughput(), known.onDemandThroughput()));
  }

  private double readShare(
      @Nullable ProvisionedThroughputDescription provisioned,
      @Nullable OnDemandThroughput onDemand) {
    return share(
        provisioned == null ? null : provisioned.readCapacityUnits(),
        onDemand == null ? null : onDemand.maxReadRequestUnits());
  }

  private double share(@Nullable Long provisioned, @Nullable Long onDemandMaximum) {
    long whole =
        Stream.of(provisioned, onDemandMaximum)
            .filter(each -> each != null && each > 0)
            .findFirst()
            .orElse(ON_DEMAND_UNITS);
    return whole * percent / 100;
  }

  private static TableDescription described(@Nullable TableDescription table) {
    if (table == null) {
      throw ConnectorException.invalidJob(
          "Option max_capacity_percent needs dynamodb:DescribeTable; allow that, or use max_capacity_units");
    }
    return table;
  }

  /** Reads a reply's ConsumedCapacity, an object or a list of them, from first token to last. */
  public static double consumed(JsonParser json) throws IOException {
    double sum = 0;
    if (json.isExpectedStartArrayToken()) {
      while (json.nextToken() != JsonToken.END_ARRAY) {
        sum += consumed(json);
      }
    } else if (json.isExpectedStartObjectToken()) {
      for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
        json.nextToken();
        sum += name.equals("CapacityUnits") ? json.getValueAsDouble() : 0;
        json.skipChildren();
      }
    }
    return sum;
  }
}
