package io.cloudconnectors.bench.bigtable;

import com.google.api.gax.rpc.StateCheckingResponseObserver;
import com.google.api.gax.rpc.StreamController;
import com.google.cloud.bigtable.data.v2.models.RowAdapter;
import com.google.protobuf.ByteString;
import io.cloudconnectors.bench.Trial;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import lombok.RequiredArgsConstructor;
import lombok.Value;

/**
 * The same scan at its fastest: a RowAdapter fills the fields without Google's Row objects, and an
 * observer takes them on gRPC's own threads.
 */
public final class RowAdapterScan {
  private RowAdapterScan() {}

  public static void main(String[] args) throws Exception {
    ReadRowsScan.run(
        Trial.of(args),
        (client, shard, cells, out) -> {
          Observer observer = new Observer(out);
          client.readRowsCallable(new Adapter(cells)).call(shard, observer);
          observer.done.join();
        });
  }

  /** A scan marker has no fields. */
  @Value
  private static class Decoded {
    ByteString key;
    Object[] fields;
  }

  @RequiredArgsConstructor
  private static final class Observer extends StateCheckingResponseObserver<Decoded> {
    final CompletableFuture<Boolean> done = new CompletableFuture<>();
    private final Consumer<Object[]> out;

    @Override
    protected void onStartImpl(StreamController controller) {}

    @Override
    protected void onResponseImpl(Decoded row) {
      out.accept(row.fields());
    }

    @Override
    protected void onErrorImpl(Throwable failure) {
      done.completeExceptionally(failure);
    }

    @Override
    protected void onCompleteImpl() {
      done.complete(true);
    }
  }

  @RequiredArgsConstructor
  private static final class Adapter implements RowAdapter<Decoded> {
    private final Cells cells;

    @Override
    public RowBuilder<Decoded> createRowBuilder() {
      return new Builder(cells);
    }

    @Override
    public boolean isScanMarkerRow(Decoded row) {
      return row.fields().length == 0;
    }

    @Override
    public ByteString getKey(Decoded row) {
      return row.key();
    }
  }

  @RequiredArgsConstructor
  private static final class Builder implements RowAdapter.RowBuilder<Decoded> {
    private final Cells cells;
    private Decoded row = createScanMarkerRow(ByteString.EMPTY);
    private ByteString value = ByteString.EMPTY;
    private int field;

    @Override
    public void startRow(ByteString key) {
      row = new Decoded(key, new Object[cells.count()]);
      row.fields()[0] = key.toStringUtf8();
    }

    @Override
    public void startCell(
        String family, ByteString qualifier, long timestamp, List<String> labels, long size) {
      field = cells.field(qualifier);
      value = ByteString.EMPTY;
    }

    @Override
    public void cellValue(ByteString piece) {
      value = value.concat(piece);
    }

    @Override
    public void finishCell() {
      row.fields()[field] = cells.decode(field, value);
    }

    @Override
    public Decoded finishRow() {
      return row;
    }

    @Override
    public void reset() {}

    @Override
    public Decoded createScanMarkerRow(ByteString key) {
      return new Decoded(key, new Object[0]);
    }
  }
}
