package io.cloudconnectors.bigtable.sink;

import com.google.bigtable.v2.MutateRowsRequest;
import com.google.bigtable.v2.MutateRowsResponse;
import com.google.common.collect.MapMaker;
import io.cloudconnectors.bigtable.client.ByteArraysInputStream;
import io.cloudconnectors.bigtable.client.RoutingCookies;
import io.cloudconnectors.bigtable.client.TableClient;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.proto.ProtoWriter;
import io.cloudconnectors.core.sink.Batch;
import io.cloudconnectors.core.sink.BatchLimits;
import io.cloudconnectors.core.sink.Entry;
import io.cloudconnectors.core.sink.Sender;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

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

  private static final String PERMISSION = "bigtable.tables.mutateRows";

  private final TableClient client;
  private final byte[] header;
  private final BatchLimits limits;

  /** Whether the table has been seen to have the families that are written. */
  private final boolean familiesExist;

  /** The cookies of the last attempt of each entry that is to be sent again. */
  private final Map<Entry, RoutingCookies> routes = new MapMaker().weakKeys().makeMap();

  MutateRowsSender(TableClient client, int batchRows, boolean familiesExist) {
    this.client = client;
    this.familiesExist = familiesExist;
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

  /** Every cell has its timestamp before the first attempt, so a repeat is harmless. */
  @Override
  public void send(Batch batch) throws ServiceFailure {
    int[] runs = runs(batch);
    RoutingCookies cookies = takeCookies(batch);
    try {
      Iterator<MutateRowsResponse> responses =
          client.mutateRows(request(batch.entries(), runs), cookies);
      while (responses.hasNext()) {
        responses.next().getEntriesList().forEach(answer -> report(batch, runs, answer));
      }
    } catch (StatusRuntimeException e) {
      throw client.failure(e, PERMISSION);
    } finally {
      for (int i = batch.nextUnstored(0);
          i < batch.entries().size() && !cookies.isEmpty();
          i = batch.nextUnstored(i + 1)) {
        routes.put(batch.entries().get(i), cookies);
      }
    }
  }

  /** A request that repeats entries of several earlier ones is routed as the last of them. */
  private RoutingCookies takeCookies(Batch batch) {
    RoutingCookies cookies = new RoutingCookies();
    if (!routes.isEmpty()) {
      for (Entry entry : batch.entries()) {
        RoutingCookies own = routes.remove(entry);
        cookies = own == null ? cookies : own;
      }
    }
    return cookies;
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

  private ByteArraysInputStream request(List<Entry> entries, int[] runs) {
    ByteArraysInputStream request = new ByteArraysInputStream(runs.length + entries.size());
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

  private void report(Batch batch, int[] runs, MutateRowsResponse.Entry answer) {
    int run = Math.toIntExact(answer.getIndex());
    int code = answer.getStatus().getCode();
    ServiceFailure failure =
        code == Status.Code.OK.value() ? null : client.failure(answer.getStatus(), PERMISSION);
    // A family that another writer is still adding is described before all servers know it.
    if (failure != null && familiesExist && code == Status.Code.NOT_FOUND.value()) {
      failure = failure.as(ServiceFailure.Kind.TRANSIENT);
    }
    // Only an entry that ran out of time may still be under way when the service reports on it.
    if (failure != null && code != Status.Code.DEADLINE_EXCEEDED.value()) {
      failure = failure.answered();
    }
    for (int i = runs[run]; i < runs[run + 1]; i++) {
      if (failure == null) {
        batch.stored(i);
      } else {
        batch.failed(i, failure);
      }
    }
  }
}
