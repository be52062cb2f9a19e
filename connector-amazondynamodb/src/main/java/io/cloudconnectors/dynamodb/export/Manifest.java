package io.cloudconnectors.dynamodb.export;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.value.FieldType;
import io.cloudconnectors.core.value.Json;
import io.cloudconnectors.core.value.Numbers;
import io.cloudconnectors.core.value.Times;
import java.io.IOException;
import java.io.Serializable;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import lombok.Value;
import org.jspecify.annotations.Nullable;

/** What an export's two manifests say of it. */
@Value
@SuppressWarnings("serial") // Its collections are the JDK's, which are serializable.
public class Manifest implements Serializable {
  private static final long serialVersionUID = 1L;
  static final String SUMMARY = "manifest-summary.json";
  private static final String FILES = "manifest-files.json";

  /** One file of items. */
  @Value
  static class DataFile implements Serializable {
    private static final long serialVersionUID = 1L;

    String place;
    long items;

    /** It is that of the compressed bytes, in Base64. */
    String md5;
  }

  String arn;
  String tableArn;

  /** It is empty if the summary has none. */
  String tableId;

  /** It is null for a full export. */
  @Nullable Instant from;

  Instant to;
  boolean hasOldImages;
  List<DataFile> files;

  /** The folder ends with a slash. */
  static Manifest read(ExportFiles store, String folder) {
    try {
      List<Map<String, String>> summaries = objects(store, folder + SUMMARY);
      Map<String, String> summary = summaries.isEmpty() ? Collections.emptyMap() : summaries.get(0);
      if (!member(summary, "outputFormat").equals("DYNAMODB_JSON")) {
        throw new BadValueException(
            "its format is "
                + Excerpt.of(summary.get("outputFormat"))
                + "; export the table as DYNAMODB_JSON");
      }
      List<DataFile> files = new ArrayList<>();
      String origin = parentOf(member(summary, "manifestFilesS3Key"));
      for (Map<String, String> file : objects(store, folder + FILES)) {
        files.add(
            new DataFile(
                rebased(member(file, "dataFileS3Key"), origin, folder),
                count(file),
                member(file, "md5Checksum")));
      }
      long listed = files.stream().mapToLong(DataFile::items).sum();
      if (listed != count(summary)) {
        throw new BadValueException(
            FILES
                + " lists "
                + listed
                + " items, and "
                + SUMMARY
                + " "
                + count(summary)
                + "; copy the export again");
      }
      boolean incremental = "INCREMENTAL_EXPORT".equals(summary.get("exportType"));
      return new Manifest(
          member(summary, "exportArn"),
          member(summary, "tableArn"),
          summary.getOrDefault("tableId", ""),
          incremental ? time(summary, "exportFromTime") : null,
          time(summary, incremental ? "exportToTime" : "exportTime"),
          "NEW_AND_OLD_IMAGES".equals(summary.get("outputView")),
          files);
    } catch (BadValueException e) {
      throw ConnectorException.invalidJob(
          "Cannot read the export in " + folder + ": " + e.getMessage());
    }
  }

  /** The scalar members of each object in a file. */
  private static List<Map<String, String>> objects(ExportFiles store, String file) {
    List<Map<String, String>> objects = new ArrayList<>();
    try (JsonParser json = Json.FACTORY.createParser(store.open(file))) {
      while (json.nextToken() == JsonToken.START_OBJECT) {
        Map<String, String> members = new HashMap<>();
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
          json.nextToken();
          members.put(name, json.getValueAsString(""));
          json.skipChildren();
        }
        objects.add(members);
      }
    } catch (IOException e) {
      throw new BadValueException(file + " is cut, or is not JSON");
    }
    return objects;
  }

  private static String member(Map<String, String> object, String name) {
    String value = object.get(name);
    if (value == null) {
      throw new BadValueException("a manifest lacks " + name);
    }
    return value;
  }

  private static long count(Map<String, String> object) {
    return Numbers.toLong(member(object, "itemCount"), FieldType.Kind.BIGINT);
  }

  private static Instant time(Map<String, String> object, String name) {
    return Times.toInstant(member(object, name), ZoneOffset.UTC);
  }

  /**
   * A key counts from the root of the bucket that the export was written to. Incremental exports
   * keep their files beside their folders.
   */
  private static String rebased(String key, String origin, String folder) {
    boolean inside = key.startsWith(origin);
    if ((!inside && !key.startsWith(parentOf(origin)))
        || Arrays.asList(key.split("[/\\\\]", -1)).contains("..")) {
      throw new BadValueException("its manifest names a file elsewhere, " + Excerpt.quoted(key));
    }
    return inside
        ? folder + key.substring(origin.length())
        : parentOf(folder) + key.substring(parentOf(origin).length());
  }

  /** The folder that holds a file or a folder, with its slash. */
  static String parentOf(String path) {
    return path.substring(0, path.lastIndexOf('/', path.length() - 2) + 1);
  }

  public boolean isIncremental() {
    return from != null;
  }
}
