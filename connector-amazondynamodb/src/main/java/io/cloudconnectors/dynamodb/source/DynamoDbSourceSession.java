package io.cloudconnectors.dynamodb.source;

import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.source.Cursor;
import io.cloudconnectors.core.source.SourceSession;
import io.cloudconnectors.core.source.Split;
import io.cloudconnectors.dynamodb.client.ScanPlan;
import io.cloudconnectors.dynamodb.client.TableClient;
import io.cloudconnectors.dynamodb.codec.ItemReader;
import lombok.RequiredArgsConstructor;

/** One reader's connection to a table that it scans or queries. */
@RequiredArgsConstructor
final class DynamoDbSourceSession implements SourceSession {
  private final ScanPlan scan;
  private final ItemReader reader;
  private final LimitedScan pages;
  private final TableClient client;

  @Override
  public Cursor cursor(Split split) {
    if (!Segments.includes(split) || (scan.selection().isQuery() && Segments.countOf(split) > 1)) {
      throw ConnectorException.invalidJob(
          "The checkpoint is of a job that read "
              + scan.address()
              + " in another way; restore it with the same read_mode and key_condition_expression, or start the job afresh");
    }
    return new ScanCursor(pages, scan, reader, split);
  }

  @Override
  public void close() {
    client.close();
  }
}
