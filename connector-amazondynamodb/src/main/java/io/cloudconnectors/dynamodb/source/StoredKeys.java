package io.cloudconnectors.dynamodb.source;

import io.cloudconnectors.core.source.SourceSession;
import io.cloudconnectors.core.source.Split;
import io.cloudconnectors.core.verify.KeyScan;
import io.cloudconnectors.dynamodb.client.Capacity;
import io.cloudconnectors.dynamodb.client.ScanPlan;
import io.cloudconnectors.dynamodb.client.TableAddress;
import io.cloudconnectors.dynamodb.client.TableClient;
import io.cloudconnectors.dynamodb.codec.ItemKey;
import io.cloudconnectors.dynamodb.codec.ItemReader;
import java.util.List;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;

/** Scans a table for its items' keys. DynamoDB bills such a scan as one of whole items. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
public final class StoredKeys implements KeyScan {
  private static final long serialVersionUID = 1L;

  private final ScanPlan scan;
  private final Segments segments;
  private final double unitsPerSecond;

  /** The table is null if it may not be described. */
  public static StoredKeys of(
      TableAddress address,
      List<String> keyNames,
      @Nullable TableDescription table,
      Capacity capacity) {
    return new StoredKeys(
        ScanPlan.builder()
            .address(address)
            .keyNames(keyNames)
            .attributes(keyNames)
            .consistent(true)
            .build(),
        new Segments(
            null, table == null || table.tableSizeBytes() == null ? 0 : table.tableSizeBytes()),
        capacity.readUnits(table, null));
  }

  @Override
  public String name() {
    return "the keys of " + scan.address();
  }

  @Override
  public List<Split> splits(int parallelism) {
    return segments.splits(parallelism);
  }

  @Override
  public int concurrency() {
    return 4 * Segments.PER_READER;
  }

  @Override
  public SourceSession open() {
    TableClient client = scan.address().open();
    ItemReader identities =
        (json, source) ->
            new SeaTunnelRow(new Object[] {ItemKey.read(json, scan.keyNames()).identity()});
    return new DynamoDbSourceSession(
        scan, identities, new LimitedScan(client.wire(), unitsPerSecond), client);
  }
}
