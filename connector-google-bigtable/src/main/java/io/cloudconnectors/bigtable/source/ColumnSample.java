package io.cloudconnectors.bigtable.source;

import com.google.bigtable.v2.ReadRowsRequest;
import com.google.bigtable.v2.RowRange;
import com.google.bigtable.v2.RowSet;
import io.cloudconnectors.bigtable.client.Responses;
import io.cloudconnectors.bigtable.client.RoutingCookies;
import io.cloudconnectors.bigtable.client.TableClient;
import io.cloudconnectors.bigtable.codec.CellFields;
import io.cloudconnectors.bigtable.codec.RowKey;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.source.RowBatch;
import io.cloudconnectors.core.source.Schemas;
import io.cloudconnectors.core.value.Json;
import io.cloudconnectors.core.value.Utf8;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import lombok.extern.slf4j.Slf4j;
import org.apache.seatunnel.api.table.catalog.TableSchema;
import org.apache.seatunnel.api.table.type.BasicType;
import org.apache.seatunnel.api.table.type.PrimitiveByteArrayType;
import org.apache.seatunnel.api.table.type.SeaTunnelDataType;
import org.jspecify.annotations.Nullable;

/**
 * Finds the fields of a read without a schema. A cell does not say what it holds, so a column is a
 * STRING if all its sampled cells are printable text, and BYTES otherwise.
 */
@Slf4j
final class ColumnSample implements Decoder {
  private static final int PARTS = 16;
  private static final int MOST_ROWS = 10_000;
  private static final int MOST_BYTES_OF_A_PART = 2 << 20;

  /** In a family with more, the qualifiers are data and not names. */
  private static final int MOST_QUALIFIERS = 256;

  private static final Duration LONGEST_PART = Duration.ofSeconds(15);

  /** Whether each column is text, by its family and its qualifier. */
  private final Map<String, Map<String, Boolean>> families = new TreeMap<>();

  private boolean textKeys = true;
  private String family = "";
  private @Nullable String qualifier;

  private ColumnSample() {}

  /**
   * The key, the columns that the job's rows were seen to have, and last the field for all others.
   */
  static TableSchema take(
      BigtableSourceSettings settings,
      TimeWindow window,
      List<Tablets> tablets,
      TableClient client) {
    ColumnSample sample = new ColumnSample();
    List<KeyRange> parts =
        window.isEmpty()
            ? Collections.emptyList()
            : Tablets.cut(tablets, PARTS).stream().limit(2 * PARTS).collect(Collectors.toList());
    for (KeyRange part : parts) {
      RowRange range = part.rest(Position.fromBytes(null));
      if (range != null) {
        ReadRowsRequest.Builder request =
            ReadRowsRequest.newBuilder()
                .setRows(RowSet.newBuilder().addRowRanges(range))
                .setFilter(ScanFilter.of(settings, window))
                .setRowsLimit(MOST_ROWS / parts.size());
        RoutingCookies cookies = new RoutingCookies();
        settings
            .address()
            .retries()
            .call(
                "read " + settings.address().name(),
                () -> sample.read(client, client.readFewRows(request, cookies, LONGEST_PART)));
      }
    }
    TableSchema schema = sample.schema();
    log.info("{} is read with these fields: {}", settings.address().name(), describe(schema));
    return schema;
  }

  /** The fields as a job would declare them, less the last. */
  static String describe(TableSchema schema) {
    return schema.getColumns().subList(0, schema.getColumns().size() - 1).stream()
        .map(column ->
            "{ name = "
                + Json.text(json -> json.writeString(column.getName()))
                + ", type = "
                + column.getDataType().getSqlType().name().toLowerCase(Locale.ROOT)
                + " }")
        .collect(Collectors.joining(", ", "schema { columns = [", "] }"));
  }

  /** What has not come in time goes to the last field, like all else that the sample has missed. */
  private long read(TableClient client, Responses call) throws IOException {
    ChunkReader chunks = new ChunkReader(this, RowKey.EMPTY);
    try {
      long bytes = 0;
      for (byte[] response = client.next(call);
          response != null && bytes < MOST_BYTES_OF_A_PART;
          response = client.next(call)) {
        bytes += response.length;
        chunks.feed(response);
        chunks.readInto(new RowBatch());
      }
    } catch (ServiceFailure failure) {
      if (!failure.hasCode("DEADLINE_EXCEEDED")) {
        throw failure;
      }
    } finally {
      call.cancel();
    }
    return chunks.rows();
  }

  private TableSchema schema() {
    TableSchema.Builder schema =
        TableSchema.builder().column(Schemas.column(CellFields.ROWKEY, typeOf(textKeys)));
    families.forEach((name, columns) -> {
      if (columns.size() <= MOST_QUALIFIERS) {
        columns.forEach(
            (column, text) -> schema.column(Schemas.column(name + ":" + column, typeOf(text))));
      }
    });
    return schema.column(Schemas.column(SampledRowDecoder.EXTRAS, BasicType.STRING_TYPE)).build();
  }

  private static SeaTunnelDataType<?> typeOf(boolean text) {
    return text ? BasicType.STRING_TYPE : PrimitiveByteArrayType.INSTANCE;
  }

  @Override
  public void begin(RowKey key) {
    textKeys &= SampledRowDecoder.textOf(key.bytes(), 0, key.bytes().length) != null;
  }

  @Override
  public void family(byte[] bytes, int from, int length) {
    family = Utf8.decode(bytes, from, length);
  }

  @Override
  public void qualifier(byte[] bytes, int from, int length) {
    qualifier = SampledRowDecoder.textOf(bytes, from, length);
  }

  @Override
  public void cell(long micros, byte[] bytes, int from, int length) {
    Map<String, Boolean> columns = families.computeIfAbsent(family, name -> new TreeMap<>());
    if (qualifier != null && !qualifier.isEmpty() && columns.size() <= MOST_QUALIFIERS) {
      columns.merge(
          qualifier, SampledRowDecoder.textOf(bytes, from, length) != null, Boolean::logicalAnd);
    }
  }

  @Override
  public void finish(long wireBytes, RowBatch batch) {}
}
