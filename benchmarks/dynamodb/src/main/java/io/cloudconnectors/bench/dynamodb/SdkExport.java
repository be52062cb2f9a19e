package io.cloudconnectors.bench.dynamodb;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import io.cloudconnectors.bench.Receipts;
import io.cloudconnectors.bench.Trial;
import io.cloudconnectors.testkit.Receipt;
import java.io.IOException;
import java.net.URI;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.apache.seatunnel.api.table.type.SeaTunnelDataType;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * An export read by hand: the SDK's S3 client, gzip and Jackson's trees on four threads, with no
 * engine and no checksum.
 */
public final class SdkExport {
  private static final ObjectReader LINES = new ObjectMapper().readerFor(JsonNode.class);

  private SdkExport() {}

  public static void main(String[] args) throws Exception {
    Trial trial = Trial.of(args);
    SeaTunnelRowType type = trial.rows().shape().rowType();
    try (S3Client s3 =
            S3Client.builder()
                .httpClientBuilder(Apache5HttpClient.builder())
                .endpointOverride(URI.create(trial.url()))
                .forcePathStyle(true)
                .region(Region.US_EAST_1)
                .credentialsProvider(SdkScan.CREDENTIALS)
                .build();
        ExecutorService threads = Executors.newFixedThreadPool(SdkScan.SEGMENTS)) {
      for (Future<?> file :
          IntStream.range(0, ExportServer.FILES)
              .mapToObj(file -> threads.submit(() -> read(s3, file, type)))
              .toList()) {
        file.get();
      }
    }
    Receipts.save(trial);
  }

  private static Receipt read(S3Client s3, int file, SeaTunnelRowType type) throws IOException {
    Receipt receipt = Receipts.ofThisThread();
    try (MappingIterator<JsonNode> lines =
        LINES.readValues(
            new GZIPInputStream(
                s3.getObject(
                    request -> request.bucket(ExportServer.BUCKET).key(ExportServer.key(file))),
                1 << 16))) {
      lines.forEachRemaining(line -> receipt.add(fields(type, line.get("Item"))));
    }
    return receipt;
  }

  private static Object[] fields(SeaTunnelRowType type, JsonNode item) {
    Object[] fields = new Object[type.getTotalFields()];
    Arrays.setAll(fields, i -> value(type.getFieldType(i), item.get(type.getFieldName(i))));
    return fields;
  }

  private static Object value(SeaTunnelDataType<?> type, JsonNode attribute) {
    return switch (type.getSqlType()) {
      case BOOLEAN -> attribute.get("BOOL").booleanValue();
      case INT -> Integer.valueOf(attribute.get("N").textValue());
      case BIGINT -> Long.valueOf(attribute.get("N").textValue());
      case DOUBLE -> Double.valueOf(attribute.get("N").textValue());
      case ROW -> new SeaTunnelRow(fields((SeaTunnelRowType) type, attribute.get("M")));
      case ARRAY ->
          attribute
              .get("L")
              .valueStream()
              .map(element -> value(SdkItems.element(type), element))
              .toArray();
      case MAP ->
          attribute
              .get("M")
              .propertyStream()
              .collect(
                  Collectors.toMap(
                      Map.Entry::getKey, entry -> value(SdkItems.element(type), entry.getValue())));
      default -> attribute.get("S").textValue();
    };
  }
}
