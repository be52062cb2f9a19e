package io.cloudconnectors.bigtable.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.bigtable.v2.ReadChangeStreamRequest;
import com.google.bigtable.v2.RowRange;
import com.google.bigtable.v2.StreamContinuationToken;
import com.google.bigtable.v2.StreamContinuationTokens;
import com.google.bigtable.v2.StreamPartition;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.util.Timestamps;
import io.cloudconnectors.core.source.Split;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;
import lombok.Value;
import lombok.With;

/**
 * Where the reading of one partition stands. It is both the range and the position of a split, so
 * checkpoints keep its bytes.
 */
@Value
@With
class Bookmark {
  /** The name that stands for the writing cluster once there have been several. */
  static final String SEVERAL = "*";

  /** It has the partition, and a start time or tokens. */
  ReadChangeStreamRequest request;

  /** The changes before this time have likely all been read. Both times are in microseconds. */
  long watermark;

  /** The latest commit time so far. */
  long latestCommit;

  /** The cluster that has taken the writes so far; empty before the first. */
  String cluster;

  static Bookmark at(RowRange partition, long micros) {
    return new Bookmark(
        ReadChangeStreamRequest.newBuilder()
            .setPartition(partition(partition))
            .setStartTime(Timestamps.fromMicros(micros))
            .build(),
        micros,
        0,
        "");
  }

  private static StreamPartition partition(RowRange range) {
    return StreamPartition.newBuilder().setRowRange(range).build();
  }

  static StreamContinuationToken token(RowRange range, String token) {
    return StreamContinuationToken.newBuilder()
        .setPartition(partition(range))
        .setToken(token)
        .build();
  }

  RowRange range() {
    return request.getPartition().getRowRange();
  }

  List<StreamContinuationToken> tokens() {
    return request.getContinuationTokens().getTokensList();
  }

  /** The same progress, for this partition and these tokens. */
  Bookmark resumed(RowRange partition, List<StreamContinuationToken> tokens) {
    return withRequest(
        ReadChangeStreamRequest.newBuilder()
            .setPartition(partition(partition))
            .setContinuationTokens(StreamContinuationTokens.newBuilder().addAllTokens(tokens))
            .build());
  }

  /** The progress of this and another part of a partition. */
  Bookmark and(Bookmark other) {
    return new Bookmark(
        request,
        Math.min(watermark, other.watermark),
        Math.max(latestCommit, other.latestCommit),
        both(cluster, other.cluster));
  }

  static String both(String cluster, String other) {
    return cluster.isEmpty() ? other : other.isEmpty() || other.equals(cluster) ? cluster : SEVERAL;
  }

  /** Every split has a name of its own, since a partition may come back. */
  Split split() {
    return Split.of(Partitions.NAME + UUID.randomUUID(), toBytes());
  }

  static Bookmark of(Split split) {
    ByteBuffer bytes = ByteBuffer.wrap(split.position() == null ? split.range() : split.position());
    long watermark = bytes.getLong();
    long latestCommit = bytes.getLong();
    byte[] cluster = new byte[bytes.getInt()];
    bytes.get(cluster);
    try {
      return new Bookmark(
          ReadChangeStreamRequest.parseFrom(bytes),
          watermark,
          latestCommit,
          new String(cluster, UTF_8));
    } catch (InvalidProtocolBufferException e) {
      throw new UncheckedIOException(e);
    }
  }

  byte[] toBytes() {
    byte[] name = cluster.getBytes(UTF_8);
    return Bytes.concat(
        Longs.toByteArray(watermark),
        Longs.toByteArray(latestCommit),
        Ints.toByteArray(name.length),
        name,
        request.toByteArray());
  }
}
