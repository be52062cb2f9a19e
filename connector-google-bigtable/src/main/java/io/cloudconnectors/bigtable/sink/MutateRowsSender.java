package io.cloudconnectors.bigtable.sink;

import com.google.bigtable.v2.MutateRowsRequest;
import com.google.bigtable.v2.MutateRowsResponse;
import io.cloudconnectors.bigtable.client.Pieces;
import io.cloudconnectors.bigtable.client.TableClient;
import io.cloudconnectors.core.Backoff;
import io.cloudconnectors.core.proto.ProtoWriter;
import io.cloudconnectors.core.sink.Batch;
import io.cloudconnectors.core.sink.BatchLimits;
import io.cloudconnectors.core.sink.Entry;
import io.cloudconnectors.core.sink.Outcome;
import io.cloudconnectors.core.sink.RetryPolicy;
import io.cloudconnectors.core.sink.Sender;
import io.cloudconnectors.core.sink.SinkOptions;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;

/**
 * Sends a batch as one MutateRows call.
 *
 * <p>Bigtable applies a request's entries in any order, so the changes of one key travel as a
 * single entry, which is atomic and ordered. Their bytes are simply concatenated: protobuf then
 * joins the mutations and keeps the last of the equal keys.
 */
final class MutateRowsSender implements Sender {
  static final int MAX_MUTATIONS = 100_000;
  private static final int BATCH_BYTES = 1 << 20;

  /** Every cell has its timestamp before the first attempt, so a repeat is harmless. */
  private static final RetryPolicy UNTIL_TIMEOUT =
      new RetryPolicy(Integer.MAX_VALUE, SinkOptions.WRITE_TIMEOUT_MS.key(), Backoff.DEFAULT);

  private final TableClient client;
  private final byte[] header;
  private final BatchLimits limits;

  MutateRowsSender(TableClient client, int batchRows) {
    this.client = client;
    this.header =
        MutateRowsRequest.newBuilder()
            .setTableName(client.address().tableName())
            .setAuthorizedViewName(client.address().viewName())
            .setAppProfileId(client.address().appProfile())
            .build()
            .toByteArray();
    this.limits =
        BatchLimits.builder()
            .entries(batchRows)
            .bytes(BATCH_BYTES)
            .mutations(MAX_MUTATIONS)
            .runs(true)
            .build();
  }

  @Override
  public BatchLimits limits() {
    return limits;
  }

  @Override
  public RetryPolicy retries() {
    return UNTIL_TIMEOUT;
  }

  @Override
  public void send(Batch batch) {
    int[] runs = runs(batch);
    BitSet answered = new BitSet();
    try {
      Iterator<MutateRowsResponse> responses = client.mutateRows(request(batch.entries(), runs));
      while (responses.hasNext()) {
        for (MutateRowsResponse.Entry answer : responses.next().getEntriesList()) {
          int run = Math.toIntExact(answer.getIndex());
          report(batch, runs, run, outcome(answer.getStatus()));
          answered.set(run);
        }
      }
    } catch (StatusRuntimeException e) {
      Outcome outcome = outcome(e.getStatus(), Outcome::suspect);
      for (int run = 0; run < runs.length - 1; run++) {
        if (!answered.get(run)) {
          report(batch, runs, run, outcome);
        }
      }
    }
  }

  /** The index at which each run begins, and last the number of entries. */
  private static int[] runs(Batch batch) {
    int[] starts = new int[batch.entries().size() + 1];
    int count = 0;
    while (starts[count] < batch.entries().size()) {
      starts[count + 1] = batch.endOfRun(starts[count]);
      count++;
    }
    return Arrays.copyOf(starts, count + 1);
  }

  private Pieces request(List<Entry> entries, int[] runs) {
    Pieces request = new Pieces(runs.length + entries.size());
    request.add(header);
    for (int run = 0; run < runs.length - 1; run++) {
      int length = 0;
      for (int i = runs[run]; i < runs[run + 1]; i++) {
        length += entries.get(i).bytes().length;
      }
      ProtoWriter start = new ProtoWriter(ProtoWriter.sizeOf(length) - length);
      start.begin(MutateRowsRequest.ENTRIES_FIELD_NUMBER, length);
      request.add(start.finish());
      for (int i = runs[run]; i < runs[run + 1]; i++) {
        request.add(entries.get(i).bytes());
      }
    }
    return request;
  }

  private static void report(Batch batch, int[] runs, int run, Outcome outcome) {
    for (int i = runs[run]; i < runs[run + 1]; i++) {
      batch.report(i, outcome);
    }
  }

  private Outcome outcome(com.google.rpc.Status answer) {
    return answer.getCode() == Status.Code.OK.value()
        ? Outcome.STORED
        : outcome(
            Status.fromCodeValue(answer.getCode()).withDescription(answer.getMessage()),
            Outcome::rejected);
  }

  private Outcome outcome(Status status, Function<String, Outcome> invalid) {
    String reason = TableClient.reason(status);
    if (status.getCode() == Status.Code.INVALID_ARGUMENT) {
      return invalid.apply(reason);
    }
    if (!client.recoversFrom(status)) {
      throw client.failure("write to", "bigtable.tables.mutateRows", status);
    }
    return status.getCode() == Status.Code.RESOURCE_EXHAUSTED
        ? Outcome.throttled(reason)
        : Outcome.retry(reason);
  }
}
