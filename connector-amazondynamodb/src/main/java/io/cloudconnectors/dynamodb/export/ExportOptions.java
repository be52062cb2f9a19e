package io.cloudconnectors.dynamodb.export;

import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.option.OptionBuilders;
import java.io.File;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import lombok.Value;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.configuration.Options;
import org.jspecify.annotations.Nullable;

/** The options that say which exports a job reads, and their values. */
@Value
@SuppressWarnings("serial") // Its collections are the JDK's, which are serializable.
public class ExportOptions implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final Pattern ARN =
      Pattern.compile("(arn:[a-z-]+:dynamodb:[a-z0-9-]+:\\d+:table/[\\w.-]+)/export/[\\w-]+");

  private static final Option<List<String>> EXPORT_ARN =
      Options.key("export_arn")
          .listType()
          .noDefaultValue()
          .withDescription("An export that has completed, or several in their order.");

  // It is untyped because a list of text would take a comma in one path for two.
  private static final Option<Object> EXPORT_PATH =
      Options.key("export_path")
          .objectType(Object.class)
          .noDefaultValue()
          .withDescription(
              "The s3:// URL or the folder that holds an export's manifest-summary.json, or several in their order.");
  private static final Option<String> EXPORT_BUCKET =
      OptionBuilders.text(
          "export_bucket",
          "The bucket, with any prefix, into which the job has the table exported.");
  private static final Option<String> EXPORT_BUCKET_OWNER =
      OptionBuilders.text("export_bucket_owner", "The account of export_bucket, if it is another.");
  public static final Option<List<String>> KEY_COLUMNS =
      Options.key("key_columns")
          .listType()
          .noDefaultValue()
          .withDescription(
              "The partition key and the sort key of an export whose table cannot be described.");
  public static final List<Option<?>> ALL =
      OptionBuilders.group(
          EXPORT_ARN, EXPORT_PATH, EXPORT_BUCKET, EXPORT_BUCKET_OWNER, KEY_COLUMNS);

  List<String> arns;
  List<String> folders;

  /** It is null unless the job starts an export. */
  @Nullable String bucket;

  String prefix;
  @Nullable String bucketOwner;

  /** Returns null for a job that reads no export. */
  public static @Nullable ExportOptions from(JobOptions options, boolean exports) {
    for (Option<?> option : ALL) {
      if (!exports && options.has(option)) {
        throw options.invalid(
            "option " + option.key() + " needs read_mode = export or export_and_stream");
      }
    }
    if (!exports) {
      return null;
    }
    List<String> arns = options.has(EXPORT_ARN) ? options.get(EXPORT_ARN) : Collections.emptyList();
    Object paths = options.has(EXPORT_PATH) ? options.get(EXPORT_PATH) : Collections.emptyList();
    List<String> folders =
        (paths instanceof List ? (List<?>) paths : Collections.singletonList(paths))
            .stream().map(path -> folder(String.valueOf(path))).collect(Collectors.toList());
    if (Collections.frequency(
            Arrays.asList(!arns.isEmpty(), !folders.isEmpty(), options.has(EXPORT_BUCKET)), true)
        != 1) {
      throw options.invalid(
          "an export needs exactly one of export_arn, export_path and export_bucket");
    }
    for (String arn : arns) {
      if (!ARN.matcher(arn).matches()) {
        throw options.invalid(
            "option export_arn must be like arn:aws:dynamodb:us-east-1:123456789012:table/orders/export/0123-abcd, not "
                + Excerpt.quoted(arn));
      }
    }
    String[] place =
        options.has(EXPORT_BUCKET)
            ? options
                .get(EXPORT_BUCKET)
                .replaceFirst("(?i)^s3a?://", "")
                .replaceFirst("/+$", "")
                .split("/", 2)
            : new String[1];
    return new ExportOptions(
        arns,
        folders,
        place[0],
        place.length < 2 ? "" : place[1],
        options.find(EXPORT_BUCKET_OWNER));
  }

  /** It ends with a slash. A local one is made absolute, since workers run elsewhere. */
  private static String folder(String given) {
    String path =
        given
            .trim()
            .replaceFirst("(?i)^s3a?://", ExportFiles.S3)
            .replaceFirst("(?i)^file://", "")
            .replaceFirst("/*(" + Manifest.SUMMARY + ")?$", "");
    return (path.startsWith(ExportFiles.S3) ? path : new File(path).getAbsolutePath()) + "/";
  }

  /** The ARN of the first export's table; null if the job gives no export's ARN. */
  public @Nullable String tableArn() {
    return arns.isEmpty() ? null : ARN.matcher(arns.get(0)).replaceFirst("$1");
  }
}
