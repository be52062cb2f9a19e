package io.cloudconnectors.dynamodb.export;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.cloudconnectors.core.concurrent.Ticker;
import io.cloudconnectors.core.failure.Backoff;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.dynamodb.client.TableAddress;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import lombok.AccessLevel;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import lombok.extern.slf4j.Slf4j;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.ExportDescription;
import software.amazon.awssdk.services.dynamodb.model.ExportFormat;
import software.amazon.awssdk.services.dynamodb.model.ExportStatus;

/** Finds the exports that a job names, or starts one. Thread-safe. */
@Slf4j
@RequiredArgsConstructor
public final class Exports implements AutoCloseable {
  private static final Backoff POLLS = new Backoff(200, 30_000);

  private final ExportOptions options;

  @Getter(AccessLevel.PACKAGE)
  private final ExportFiles files;

  private final Map<String, Manifest> byArn = new LinkedHashMap<>();
  private int polls;
  private long nextPollAt = Ticker.AT_ONCE;

  /** The known exports are all that the job names, or none. */
  public static Exports open(ExportOptions options, TableAddress address, List<Manifest> known) {
    Exports exports = new Exports(options, new ExportFiles(address));
    known.forEach(manifest -> exports.byArn.put(manifest.arn(), manifest));
    return exports;
  }

  /**
   * The exports that the job names. Each after the first must begin where the one before it ends.
   */
  public synchronized List<Manifest> named() {
    if (!byArn.isEmpty()) {
      return new ArrayList<>(byArn.values());
    }
    List<Manifest> all = new ArrayList<>();
    options.folders().forEach(folder -> all.add(Manifest.read(files, folder)));
    for (String arn : options.arns()) {
      Manifest manifest = described(arn);
      if (manifest == null) {
        throw ConnectorException.invalidJob(
            "The export " + arn + " is still in progress; submit the job when it has completed");
      }
      all.add(manifest);
    }
    for (int i = 1; i < all.size(); i++) {
      requireSequel(all.get(i - 1), all.get(i));
    }
    all.forEach(manifest -> byArn.put(manifest.arn(), manifest));
    return all;
  }

  private static void requireSequel(Manifest earlier, Manifest later) {
    if (!later.tableArn().equals(earlier.tableArn())
        || !later.tableId().equals(earlier.tableId())) {
      throw ConnectorException.invalidJob(
          "The exports " + earlier.arn() + " and " + later.arn() + " are of different tables");
    }
    if (!earlier.to().equals(later.from())) {
      throw ConnectorException.invalidJob(
          "The export "
              + later.arn()
              + (later.isIncremental() ? " begins at " + later.from() : " is a full one")
              + ", but the one before it ends at "
              + earlier.to()
              + "; list incremental exports in their order, with no gap and no overlap");
    }
  }

  /** Starts the job's export, and returns its ARN. */
  String start(String tableArn, String token) {
    String arn =
        files
            .client()
            .startExport(request ->
                request
                    .tableArn(tableArn)
                    .clientToken(token)
                    .exportFormat(ExportFormat.DYNAMODB_JSON)
                    .s3Bucket(options.bucket())
                    .s3Prefix(options.prefix().isEmpty() ? null : options.prefix())
                    .s3BucketOwner(options.bucketOwner()));
    log.info(
        "Waiting for the export {}, which takes five minutes at least. To read it in another job, give that as export_arn",
        arn);
    return arn;
  }

  /** The export of a split; null while it is in progress. */
  synchronized @Nullable Manifest of(String arn) {
    if (!options.folders().isEmpty() && byArn.isEmpty()) {
      named();
    }
    if (!byArn.containsKey(arn) && !options.folders().isEmpty()) {
      throw ConnectorException.invalidJob(
          "The checkpoint is of a job that read the export "
              + arn
              + "; restore it with that one's export_path, or start the job afresh");
    }
    if (!byArn.containsKey(arn)
        && Ticker.now() >= nextPollAt
        && byArn.computeIfAbsent(arn, this::described) == null) {
      nextPollAt = Ticker.now() + POLLS.nanosAfter(++polls);
    }
    return byArn.get(arn);
  }

  private @Nullable Manifest described(String arn) {
    ExportDescription export = files.client().describeExport(arn);
    if (export.exportStatus() == ExportStatus.FAILED) {
      throw ConnectorException.failedCall(
          "The export "
              + arn
              + " has failed: "
              + export.failureCode()
              + ": "
              + export.failureMessage(),
          null);
    }
    return export.exportStatus() == ExportStatus.COMPLETED
        ? Manifest.read(
            files,
            ExportFiles.S3 + export.s3Bucket() + "/" + Manifest.parentOf(export.exportManifest()))
        : null;
  }

  /** Reads an object of attributes, from its first token to its last. */
  public interface Attributes {
    /** The member is the line's: "Item", "Keys", "OldImage" or "NewImage". */
    void read(String member, JsonParser json) throws IOException;
  }

  /**
   * Shows about so many lines, from the starts of some files, and returns whether those were all.
   */
  public boolean sample(List<Manifest> exports, int size, Attributes attributes) {
    List<Manifest.DataFile> all =
        exports.stream()
            .flatMap(export -> export.files().stream())
            .filter(file -> file.items() > 0)
            .collect(Collectors.toList());
    boolean whole = all.stream().mapToLong(Manifest.DataFile::items).sum() <= size;
    int chosen = whole ? all.size() : Math.min(Math.min(size, 16), all.size());
    for (int i = 0; i < chosen; i++) {
      Manifest.DataFile file = all.get((int) ((long) i * all.size() / chosen));
      try (ExportLines lines = new ExportLines(files, file)) {
        for (JsonParser json = lines.next();
            json != null && (whole || lines.number() <= size / chosen);
            json = lines.next()) {
          for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            if (json.nextToken() == JsonToken.START_OBJECT && !name.equals("Metadata")) {
              attributes.read(name, json);
            }
            json.skipChildren();
          }
        }
      } catch (IOException e) {
        throw ExportLines.damaged(file, e);
      }
    }
    return whole;
  }

  @Override
  public void close() {
    files.close();
  }
}
