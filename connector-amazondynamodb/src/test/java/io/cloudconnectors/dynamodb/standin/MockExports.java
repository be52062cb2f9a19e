package io.cloudconnectors.dynamodb.standin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import io.cloudconnectors.core.standin.FaultInjector;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import lombok.Setter;
import lombok.SneakyThrows;

/**
 * DynamoDB's exports, as its guide's page "DynamoDB table export output format" describes them, and
 * S3's GetObject for their files. Each bucket is a folder.
 */
public final class MockExports {
  private static final Pattern RANGE = Pattern.compile("bytes=(\\d+)-(\\d+)");
  private static final int PARTITIONS = 5;

  private final Dynalite dynalite;
  private final Path root;
  private final Map<String, Export> byArn = new LinkedHashMap<>();
  private final Map<String, Export> byToken = new HashMap<>();
  private final Map<String, JsonNode> requests = new HashMap<>();

  /** How long an export that is started from now on stays in progress. */
  @Setter private volatile Duration duration = Duration.ZERO;

  /** An export that has been written. */
  public record Export(String arn, String bucket, String key, Path folder, Instant completesAt) {
    public String url() {
      return "s3://" + bucket + "/" + key;
    }
  }

  @SneakyThrows(IOException.class)
  MockExports(Dynalite dynalite) {
    this.root = Files.createTempDirectory("buckets");
    this.dynalite = dynalite;
  }

  public synchronized int count() {
    return byArn.size();
  }

  /** Exports the table as it is now, and says that this was at the given time. */
  public synchronized Export full(String table, String bucket, String prefix, Instant time)
      throws IOException {
    List<List<String>> files = new ArrayList<>();
    for (int partition = 0; partition < PARTITIONS; partition++) {
      ObjectNode scan =
          Reply.JSON
              .createObjectNode()
              .put("TableName", table)
              .put("Segment", partition)
              .put("TotalSegments", PARTITIONS);
      List<String> lines = new ArrayList<>();
      do {
        JsonNode page = dynalite.call("Scan", scan).body();
        page.get("Items").forEach(item -> lines.add("{\"Item\":" + item + "}"));
        scan.set("ExclusiveStartKey", page.get("LastEvaluatedKey"));
      } while (scan.hasNonNull("ExclusiveStartKey"));
      files.add(lines);
    }
    // An empty partition gives an empty file.
    files.add(List.of());
    return write(
        table,
        bucket,
        prefix,
        Reply.JSON.createObjectNode().put("exportTime", time.toString()),
        files);
  }

  /** Writes an incremental export with a file for each line. */
  public synchronized Export incremental(
      String table, Instant from, Instant to, String view, String... lines) throws IOException {
    ObjectNode summary =
        Reply.JSON
            .createObjectNode()
            .put("exportType", "INCREMENTAL_EXPORT")
            .put("exportFromTime", from.toString())
            .put("exportToTime", to.toString())
            .put("outputView", view);
    return write(table, "bucket", "", summary, Stream.of(lines).map(List::of).toList());
  }

  private Export write(
      String table, String bucket, String prefix, ObjectNode summary, List<List<String>> files)
      throws IOException {
    JsonNode description =
        dynalite
            .call("DescribeTable", Reply.JSON.createObjectNode().put("TableName", table))
            .body()
            .get("Table");
    // A table's exports have the same names in every run, since checkpoints hold them.
    String id =
        "%014d-%s"
            .formatted(
                byArn.keySet().stream().filter(arn -> arn.contains("/" + table + "/")).count(),
                table);
    String exports = (prefix.isEmpty() ? "" : prefix + "/") + "AWSDynamoDB/";
    Export export =
        new Export(
            description.get("TableArn").asText() + "/export/" + id,
            bucket,
            exports + id,
            root.resolve(bucket).resolve(exports + id),
            Instant.now().plus(duration));
    StringBuilder manifest = new StringBuilder();
    for (int i = 0; i < files.size(); i++) {
      String key =
          (summary.has("exportType") ? exports : export.key() + "/")
              + "data/"
              + id
              + "-"
              + i
              + ".json.gz";
      byte[] bytes = gzip(files.get(i));
      Files.createDirectories(root.resolve(bucket).resolve(key).getParent());
      Files.write(root.resolve(bucket).resolve(key), bytes);
      manifest
          .append(
              Reply.JSON
                  .createObjectNode()
                  .put("itemCount", files.get(i).size())
                  .put("md5Checksum", md5(bytes))
                  .put("etag", "0-1")
                  .put("dataFileS3Key", key))
          .append('\n');
    }
    summary
        .put("version", "2020-06-30")
        .put("exportArn", export.arn())
        .put("tableArn", description.get("TableArn").asText())
        .put("tableId", description.path("TableId").asText())
        .put("s3Bucket", bucket)
        .put("s3Prefix", prefix.isEmpty() ? null : prefix)
        .put("manifestFilesS3Key", export.key() + "/manifest-files.json")
        .put("itemCount", files.stream().mapToInt(List::size).sum())
        .put("outputFormat", "DYNAMODB_JSON");
    Files.createDirectories(export.folder());
    Files.writeString(export.folder().resolve("manifest-files.json"), manifest);
    Files.writeString(export.folder().resolve("manifest-summary.json"), summary.toString());
    byArn.put(export.arn(), export);
    return export;
  }

  /** A file has several gzip members, which a reader could take for its end. */
  private static byte[] gzip(List<String> lines) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (int from = 0; from < lines.size(); from += 100) {
      try (GZIPOutputStream member = new GZIPOutputStream(bytes)) {
        member.write(
            (String.join("\n", lines.subList(from, Math.min(lines.size(), from + 100))) + "\n")
                .getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }

  @SneakyThrows(NoSuchAlgorithmException.class)
  private static String md5(byte[] bytes) {
    return Base64.getEncoder().encodeToString(MessageDigest.getInstance("MD5").digest(bytes));
  }

  /**
   * The API reference: a repeat with the same token is the same export, and with other parameters a
   * conflict.
   */
  synchronized Reply start(JsonNode request) throws IOException {
    String token = request.path("ClientToken").asText();
    if (!request.has("S3Bucket")
        || !request.path("TableArn").asText().startsWith("arn:")
        || request.path("ExportFormat").asText().equals("ION")) {
      return Reply.invalid(
          "An export needs TableArn and S3Bucket, and this stand-in writes no Ion");
    }
    if (!requests.computeIfAbsent(token, first -> request).equals(request)) {
      return Reply.error(
          400, "ExportConflictException", "The token was used with other parameters");
    }
    if (!byToken.containsKey(token)) {
      byToken.put(
          token,
          full(
              request.get("TableArn").asText().replaceFirst(".*/", ""),
              request.get("S3Bucket").asText(),
              request.path("S3Prefix").asText(),
              Instant.now()));
    }
    return describe(byToken.get(token).arn());
  }

  synchronized Reply describe(String arn) {
    Export export = byArn.get(arn);
    if (export == null) {
      return Reply.error(400, "ExportNotFoundException", "Export not found");
    }
    ObjectNode reply = Reply.JSON.createObjectNode();
    ObjectNode description =
        reply
            .putObject("ExportDescription")
            .put("ExportArn", arn)
            .put("S3Bucket", export.bucket())
            .put("ExportStatus", "IN_PROGRESS");
    if (!Instant.now().isBefore(export.completesAt())) {
      description
          .put("ExportStatus", "COMPLETED")
          .put("ExportManifest", export.key() + "/manifest-summary.json");
    }
    return new Reply(200, reply);
  }

  /**
   * S3's API reference of GetObject: a range is cut to the object, and refused if it begins at its
   * end.
   */
  void getObject(HttpExchange exchange, FaultInjector.Fate fate) throws IOException {
    Path file = root.resolve(exchange.getRequestURI().getPath().substring(1));
    Matcher range = RANGE.matcher(String.valueOf(exchange.getRequestHeaders().getFirst("Range")));
    if (fate == FaultInjector.Fate.THROTTLE || fate == FaultInjector.Fate.FAIL) {
      refuse(
          exchange,
          fate == FaultInjector.Fate.FAIL ? 500 : 503,
          fate == FaultInjector.Fate.FAIL ? "InternalError" : "SlowDown");
    } else if (!Files.isRegularFile(file)) {
      refuse(exchange, 404, "NoSuchKey");
    } else if (!range.matches() || Long.parseLong(range.group(1)) >= Files.size(file)) {
      refuse(exchange, 416, "InvalidRange");
    } else {
      byte[] bytes = Files.readAllBytes(file);
      int from = Integer.parseInt(range.group(1));
      int length = (int) Math.min(bytes.length, Long.parseLong(range.group(2)) + 1) - from;
      exchange.sendResponseHeaders(206, length);
      exchange
          .getResponseBody()
          .write(bytes, from, fate == FaultInjector.Fate.DROP_REPLY ? length / 2 : length);
    }
  }

  private static void refuse(HttpExchange exchange, int status, String code) throws IOException {
    byte[] body =
        "<Error><Code>%s</Code><Message>Refused</Message></Error>".formatted(code).getBytes(UTF_8);
    exchange.sendResponseHeaders(status, body.length);
    exchange.getResponseBody().write(body);
  }

  @SneakyThrows(IOException.class)
  void delete() {
    try (Stream<Path> all = Files.walk(root)) {
      all.sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
    }
  }
}
