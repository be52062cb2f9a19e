package io.cloudconnectors.bigtable.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.bigtable.v2.ReadRowsRequest;
import com.google.bigtable.v2.RowSet;
import io.cloudconnectors.bigtable.client.Responses;
import io.cloudconnectors.bigtable.client.RoutingCookies;
import io.cloudconnectors.bigtable.client.TableClient;
import io.cloudconnectors.bigtable.codec.Column;
import io.cloudconnectors.bigtable.codec.RowKey;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.source.RowBatch;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Finds numbers that are stored as text, where the job would read them as big-endian. Text of the
 * right width would give a wrong number and no error: "1234" as an INT is 825373492.
 */
final class TextNumbers implements Decoder {
  private static final int MOST_ROWS = 1000;
  private static final int MOST_RANGES = 50;
  private static final int MOST_BYTES = 1 << 20;
  private static final Pattern NUMBER =
      Pattern.compile(" *[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)? *");
  private static final int LONGEST_NUMBER = 32;
  private static final Duration LONGEST_SAMPLE = Duration.ofSeconds(15);

  private final List<Column> columns;

  /** A cell of each column whose cells have all spelled numbers. */
  private final Map<Column, String> spelled = new LinkedHashMap<>();

  private final Set<Column> binary = new HashSet<>();
  private String family = "";
  private String qualifier = "";

  private TextNumbers(List<Column> columns) {
    this.columns = columns;
  }

  /** Samples the first rows that the job reads, and fails if a column of them is all text. */
  static void refuse(
      BigtableSourceSettings settings, RowLayout layout, TimeWindow window, TableClient client) {
    List<Column> columns =
        layout.columns().stream()
            .filter(layout.encoding()::isAssumedBinary)
            .collect(Collectors.toList());
    RowSet.Builder ranges = RowSet.newBuilder();
    settings.ranges().stream()
        .limit(MOST_RANGES)
        .map(range -> range.rest(Position.fromBytes(null)))
        .filter(Objects::nonNull)
        .forEach(ranges::addRowRanges);
    if (columns.isEmpty() || window.isEmpty() || ranges.getRowRangesCount() == 0) {
      return;
    }
    ReadRowsRequest.Builder request =
        ReadRowsRequest.newBuilder()
            .setRows(ranges)
            .setFilter(ScanFilter.of(settings, window, columns))
            .setRowsLimit(MOST_ROWS);
    RoutingCookies cookies = new RoutingCookies();
    boolean selective = !settings.keyPattern().isEmpty() || !window.isAllTime();
    String action = "read " + settings.address().name();
    settings
        .address()
        .retries()
        .call(action, () -> new TextNumbers(columns).sample(client, request, cookies, selective))
        .forEach((column, text) -> {
          throw ConnectorException.invalidJob(
              "Cannot "
                  + action
                  + ": the sampled cells of the field "
                  + Excerpt.of(column.origin())
                  + " all spell numbers, such as "
                  + Excerpt.quoted(text)
                  + ", but "
                  + column.type()
                  + " is big-endian by default; set cell_encoding to text or to binary, or list the field in text_columns");
        });
  }

  /**
   * A selective filter may take hours to find its first rows, so its sample is what comes in time.
   */
  private Map<Column, String> sample(
      TableClient client,
      ReadRowsRequest.Builder request,
      RoutingCookies cookies,
      boolean selective)
      throws IOException {
    ChunkReader chunks = new ChunkReader(this, RowKey.EMPTY);
    Responses call = client.readFewRows(request, cookies, LONGEST_SAMPLE);
    try {
      for (long bytes = 0; bytes < MOST_BYTES && binary.size() < columns.size(); ) {
        byte[] response = client.next(call);
        if (response == null) {
          break;
        }
        bytes += response.length;
        chunks.feed(response);
        chunks.readInto(new RowBatch());
      }
    } catch (ServiceFailure failure) {
      if (!selective || !failure.hasCode("DEADLINE_EXCEEDED")) {
        throw failure;
      }
    } finally {
      call.cancel();
    }
    spelled.keySet().removeAll(binary);
    return spelled;
  }

  @Override
  public void begin(RowKey key) {}

  @Override
  public void family(byte[] bytes, int from, int length) {
    family = new String(bytes, from, length, UTF_8);
  }

  @Override
  public void qualifier(byte[] bytes, int from, int length) {
    qualifier = new String(bytes, from, length, UTF_8);
  }

  @Override
  public void cell(long micros, byte[] bytes, int from, int length) {
    String text = new String(bytes, from, Math.min(length, LONGEST_NUMBER), UTF_8);
    for (Column column : columns) {
      if (length > 0
          && column.family().equals(family)
          && (column.isMap() || column.qualifier().equals(qualifier))) {
        if (NUMBER.matcher(text).matches()) {
          spelled.putIfAbsent(column, text);
        } else {
          binary.add(column);
        }
      }
    }
  }

  @Override
  public void finish(long wireBytes, RowBatch batch) {}
}
