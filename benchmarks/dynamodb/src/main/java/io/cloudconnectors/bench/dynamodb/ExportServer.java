package io.cloudconnectors.bench.dynamodb;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cloudconnectors.bench.Calls;
import io.cloudconnectors.bench.HttpListener;
import io.cloudconnectors.bench.Server;
import io.cloudconnectors.bench.Verdict;
import io.cloudconnectors.testkit.Rows;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;
import software.amazon.awssdk.utils.Md5Utils;

/** S3's GetObject for one export of a table, which has a file for each of its partitions. */
final class ExportServer implements Server {
  static final String BUCKET = "bench";
  static final String FOLDER = "AWSDynamoDB/1/";
  static final int FILES = 32;
  private static final Pattern RANGE = Pattern.compile("bytes=(\\d+)-(\\d+)");

  private final Map<String, byte[]> objects = new HashMap<>();
  private final Calls calls;
  private final HttpListener listener;

  ExportServer(Rows rows, Calls calls) throws IOException {
    this.calls = calls;
    StringBuilder manifest = new StringBuilder();
    for (int file = 0; file < FILES; file++) {
      long from = rows.count() * file / FILES;
      long to = rows.count() * (file + 1) / FILES;
      objects.put(key(file), gzip(rows, from, to));
      manifest.append(
          String.format(
              Locale.ROOT,
              "{\"itemCount\":%d,\"md5Checksum\":\"%s\",\"dataFileS3Key\":\"%s\"}%n",
              to - from,
              Md5Utils.md5AsBase64(objects.get(key(file))),
              key(file)));
    }
    objects.put(FOLDER + "manifest-files.json", manifest.toString().getBytes(UTF_8));
    objects.put(
        FOLDER + "manifest-summary.json",
        """
        {"exportArn":"bench/export/1","tableArn":"table/bench","exportTime":"2027-01-01T00:00:00.000Z","itemCount":%s,
         "manifestFilesS3Key":"%smanifest-files.json","outputFormat":"DYNAMODB_JSON"}
        """
            .formatted(rows.count(), FOLDER)
            .getBytes(UTF_8));
    listener = new HttpListener(this::answer);
  }

  static String key(int file) {
    return FOLDER + "data/" + file + ".json.gz";
  }

  private static byte[] gzip(Rows rows, long from, long to) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    SeaTunnelRowType type = rows.shape().rowType();
    try (OutputStream out = new BufferedOutputStream(new GZIPOutputStream(bytes), 1 << 16)) {
      for (long number = from; number < to; number++) {
        out.write("{\"Item\":".getBytes(UTF_8));
        out.write(new ItemJson(type, rows.row(number)).bytes());
        out.write("}\n".getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }

  private ByteBuffer[] answer(HttpListener.Request request) {
    String key = request.head().split(" ", 3)[1].substring(BUCKET.length() + 2);
    if (key.endsWith(".gz")) {
      calls.end(calls.begin());
    } else {
      calls.pause();
    }
    ByteBuffer object = ByteBuffer.wrap(objects.get(key));
    Matcher range = RANGE.matcher(request.header("Range"));
    return range.matches()
        ? HttpListener.reply(
            206,
            "",
            object
                .limit(Math.min(object.capacity(), Integer.parseInt(range.group(2)) + 1))
                .position(Integer.parseInt(range.group(1))))
        : HttpListener.reply(200, "", object);
  }

  @Override
  public int port() {
    return listener.port();
  }

  /** Nothing is written to it. */
  @Override
  public Verdict audit() {
    return Verdict.WRONG_COUNT;
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
