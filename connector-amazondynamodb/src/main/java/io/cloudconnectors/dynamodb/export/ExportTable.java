package io.cloudconnectors.dynamodb.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.source.Cursor;
import io.cloudconnectors.core.source.Snapshots;
import io.cloudconnectors.core.source.SourceSession;
import io.cloudconnectors.core.source.Split;
import io.cloudconnectors.core.source.ValueLimits;
import io.cloudconnectors.dynamodb.client.TableAddress;
import io.cloudconnectors.dynamodb.codec.ItemReader;
import io.cloudconnectors.dynamodb.stream.ChangeLayout;
import io.cloudconnectors.dynamodb.stream.StreamTable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.jspecify.annotations.Nullable;

/**
 * The plan for reading a table's exports. A job's own export is started when its splits are asked
 * for, which a restored job does not do. Each attempt of a job that has no checkpoint yet sends the
 * same token, and so gets the same export.
 */
@RequiredArgsConstructor
@SuppressWarnings("serial") // Its collections are the JDK's, which are serializable.
public final class ExportTable implements StreamTable.ItemTable {
  private static final long serialVersionUID = 1L;
  private static final int PER_READER = 16;
  private static final String END_OF_EXPORT = "end of export ";

  private final String token = UUID.randomUUID().toString();

  /** It says how items become rows, and is never scanned. */
  private final StreamTable.ItemTable items;

  @Getter private final CatalogTable produced;
  private final ExportOptions options;

  private final List<String> keyNames;

  /** The exports, if the plan has read them already. */
  private final List<Manifest> known;

  /**
   * These two are those of the table as it is now, and null if the job only reads exports that
   * exist.
   */
  private final @Nullable String tableArn;

  private final @Nullable String tableId;

  @Override
  public String name() {
    return items.name();
  }

  @Override
  public ValueLimits limits() {
    return items.limits();
  }

  @Override
  public String inferredSchema() {
    return items.inferredSchema();
  }

  @Override
  public TableAddress address() {
    return items.address();
  }

  @Override
  public ItemReader reader() {
    return items.reader();
  }

  @Override
  public boolean readsOnly(List<String> attributes) {
    return items.readsOnly(attributes);
  }

  @Override
  public Optional<Instant> takenAt(Instant now) {
    try (Exports exports = Exports.open(options, address(), known)) {
      List<Manifest> named = exports.named();
      // The job's own export is later than this.
      Instant taken = named.isEmpty() ? now : named.get(named.size() - 1).to();
      for (Manifest export : named) {
        if (!export.tableArn().equals(tableArn)
            || (tableId != null
                && !export.tableId().isEmpty()
                && !export.tableId().equals(tableId))) {
          throw ConnectorException.invalidJob(
              "The export "
                  + export.arn()
                  + " is not of today's "
                  + name()
                  + ", whose stream the job would go on with");
        }
      }
      return Optional.of(taken);
    }
  }

  @Override
  public List<Split> splits(int parallelism) {
    try (Exports exports = Exports.open(options, address(), known)) {
      if (options.bucket() == null) {
        return splitsOf(exports.named());
      }
      String arn = exports.start(Objects.requireNonNull(tableArn), token);
      int shares = parallelism * PER_READER;
      return IntStream.range(0, shares)
          .mapToObj(first -> new ExportShare(first, shares, 0, arn).split("files-" + first))
          .collect(Collectors.toList());
    }
  }

  /** An export has one line for each key, so only the order of the exports matters. */
  private static List<Split> splitsOf(List<Manifest> exports) {
    List<Split> splits = new ArrayList<>();
    List<String> parents = Collections.emptyList();
    for (int number = 0; number < exports.size(); number++) {
      Manifest export = exports.get(number);
      List<Split> own = new ArrayList<>();
      for (Manifest.DataFile file : export.files()) {
        own.add(
            new ExportShare(own.size(), export.files().size(), file.items(), export.arn())
                .split("file-" + number + "-" + own.size())
                .withParents(parents));
      }
      // A file is a range of the table's hashes, and a DynamoDB sink takes far apart ones faster.
      Collections.shuffle(own, new Random(0));
      splits.addAll(own);
      if (number + 1 < exports.size() && !own.isEmpty()) {
        splits.add(Snapshots.after(own, END_OF_EXPORT + number, new byte[0]));
        parents = Collections.singletonList(END_OF_EXPORT + number);
      }
    }
    return splits;
  }

  @Override
  public long size(Split split) {
    ExportShare share = ExportShare.of(split);
    return share == null ? 0 : Math.max(1, share.items());
  }

  @Override
  public byte[] state() {
    return ("exports " + Math.max(1, options.arns().size() + options.folders().size()))
        .getBytes(UTF_8);
  }

  @Override
  public void checkContinues(byte[] firstState) {
    if (!Arrays.equals(firstState, state())) {
      throw readInAnotherWay();
    }
  }

  private ConnectorException readInAnotherWay() {
    return ConnectorException.invalidJob(
        "The checkpoint is of a job that read "
            + name()
            + " in another way; restore it with the same read_mode and exports, or start the job afresh");
  }

  @Override
  public int concurrency() {
    return PER_READER;
  }

  @Override
  public SourceSession open() {
    Exports exports = Exports.open(options, address(), known);
    ChangeLayout layout = new ChangeLayout(reader(), keyNames, false);
    return new SourceSession() {
      @Override
      public Cursor cursor(Split split) {
        ExportShare share = ExportShare.of(split);
        if (share == null && !split.name().startsWith(END_OF_EXPORT)) {
          throw readInAnotherWay();
        }
        return share == null
            ? Snapshots.EMPTY
            : new ExportCursor(exports, layout, share, split.position());
      }

      @Override
      public void close() {
        exports.close();
      }
    };
  }
}
