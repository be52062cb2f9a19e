package io.cloudconnectors.bigtable.stream;

import com.google.bigtable.v2.ReadChangeStreamResponse;
import com.google.bigtable.v2.RowRange;
import com.google.bigtable.v2.StreamContinuationToken;
import com.google.common.collect.Comparators;
import com.google.protobuf.ByteString;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.source.Split;
import io.grpc.Status;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * How partitions follow each other. It does no I/O.
 *
 * <p>A partition that closes leaves a token for each part of its range. Where partitions merge,
 * such a part is a piece, which waits for the others of its new partition. The service may undo a
 * merge before those hear of it, so a piece that has waited too long is opened on its own range,
 * and is then told anew where it belongs. At every moment each key is in exactly one unfinished
 * split.
 */
final class Partitions {
  static final String NAME = "partition-";
  private static final Comparator<ByteString> ORDER =
      ByteString.unsignedLexicographicalComparator();

  private Partitions() {}

  /** The splits that go on from a partition which the service has closed. */
  static List<Split> successors(Bookmark closed, ReadChangeStreamResponse.CloseStream close)
      throws ServiceFailure {
    List<Split> splits = new ArrayList<>();
    List<RowRange> parts = new ArrayList<>();
    for (int i = 0; i < close.getContinuationTokensCount(); i++) {
      StreamContinuationToken token = close.getContinuationTokens(i);
      RowRange part = clipped(rangeOf(token), closed.range());
      RowRange partition =
          i < close.getNewPartitionsCount()
              ? close.getNewPartitions(i).getRowRange()
              : rangeOf(token);
      parts.add(part);
      splits.add(
          closed
              .resumed(
                  normalized(partition),
                  Collections.singletonList(Bookmark.token(part, token.getToken())))
              .split());
    }
    if (!cover(parts, closed.range())) {
      throw new ServiceFailure(
          parts.isEmpty() && close.getStatus().getCode() != 0
              ? ServiceFailure.Kind.FATAL
              : ServiceFailure.Kind.TRANSIENT,
          "the service closed a partition without tokens for all its keys: "
              + Status.fromCodeValue(close.getStatus().getCode()).getCode()
              + " "
              + close.getStatus().getMessage());
    }
    return splits;
  }

  static boolean isPiece(Split split) {
    if (!split.name().startsWith(NAME)) {
      return false;
    }
    Bookmark bookmark = Bookmark.of(split);
    return !bookmark.tokens().isEmpty() && !cover(rangesOf(bookmark.tokens()), bookmark.range());
  }

  static List<Split> join(List<Split> pieces, Predicate<Split> overdue) {
    List<Split> joined = new ArrayList<>();
    pieces.stream()
        .collect(Collectors.groupingBy(piece -> Bookmark.of(piece).range()))
        .forEach((partition, own) -> {
          if (cover(rangesOf(tokensOf(own)), partition)) {
            joined.add(joined(own, partition));
          } else {
            own.stream()
                .filter(overdue)
                .forEach(piece ->
                    joined.add(
                        joined(
                            Collections.singletonList(piece),
                            rangeOf(Bookmark.of(piece).tokens().get(0)))));
          }
        });
    return joined;
  }

  private static Split joined(List<Split> pieces, RowRange partition) {
    Bookmark progress =
        pieces.stream()
            .map(Bookmark::of)
            .reduce(Bookmark::and)
            .orElseThrow(IllegalArgumentException::new);
    return progress
        .resumed(partition, tokensOf(pieces))
        .split()
        .withParents(pieces.stream().map(Split::name).collect(Collectors.toList()));
  }

  private static List<StreamContinuationToken> tokensOf(List<Split> pieces) {
    return pieces.stream()
        .flatMap(piece -> Bookmark.of(piece).tokens().stream())
        .sorted(Comparator.comparing(token -> rangeOf(token).getStartKeyClosed(), ORDER))
        .collect(Collectors.toList());
  }

  private static RowRange rangeOf(StreamContinuationToken token) {
    return token.getPartition().getRowRange();
  }

  private static List<RowRange> rangesOf(List<StreamContinuationToken> tokens) {
    return tokens.stream().map(Partitions::rangeOf).collect(Collectors.toList());
  }

  /** Whether the parts make up exactly the whole. An empty bound leaves that side open. */
  static boolean cover(List<RowRange> parts, RowRange whole) {
    List<RowRange> sorted = new ArrayList<>(parts);
    sorted.sort(Comparator.comparing(RowRange::getStartKeyClosed, ORDER));
    ByteString reached = whole.getStartKeyClosed();
    for (int i = 0; i < sorted.size(); i++) {
      if (!sorted.get(i).getStartKeyClosed().equals(reached) || (i > 0 && reached.isEmpty())) {
        return false;
      }
      reached = sorted.get(i).getEndKeyOpen();
    }
    return !parts.isEmpty() && reached.equals(whole.getEndKeyOpen());
  }

  private static RowRange clipped(RowRange part, RowRange whole) {
    boolean endsInside =
        whole.getEndKeyOpen().isEmpty()
            || (!part.getEndKeyOpen().isEmpty()
                && ORDER.compare(part.getEndKeyOpen(), whole.getEndKeyOpen()) < 0);
    return RowRange.newBuilder()
        .setStartKeyClosed(
            Comparators.max(part.getStartKeyClosed(), whole.getStartKeyClosed(), ORDER))
        .setEndKeyOpen((endsInside ? part : whole).getEndKeyOpen())
        .build();
  }

  /** A bound that is left out and one that is empty mean the same, but are not equal. */
  private static RowRange normalized(RowRange range) {
    return clipped(range, RowRange.getDefaultInstance());
  }
}
