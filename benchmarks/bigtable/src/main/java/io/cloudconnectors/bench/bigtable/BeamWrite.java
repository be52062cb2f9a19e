package io.cloudconnectors.bench.bigtable;

import com.google.bigtable.v2.MutateRowsRequest;
import com.google.bigtable.v2.Mutation;
import com.google.protobuf.ByteString;
import io.cloudconnectors.bench.Trial;
import java.util.Objects;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.GenerateSequence;
import org.apache.beam.sdk.io.gcp.bigtable.BigtableIO;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.SimpleFunction;
import org.apache.beam.sdk.values.KV;
import org.jspecify.annotations.Nullable;

/** Beam's BigtableIO on the direct runner, with batches as large as the Batcher's. */
public final class BeamWrite {
  // The runner's workers are threads of this process.
  private static @Nullable Trial trial;
  private static @Nullable Cells cells;

  private BeamWrite() {}

  public static void main(String[] args) {
    trial = Trial.of(args);
    cells = new Cells(trial.rows());
    Pipeline pipeline = Beam.pipeline();
    pipeline
        .apply(GenerateSequence.from(0).to(trial.rows().count()))
        .apply(MapElements.via(new ToMutations()))
        .apply(
            BigtableIO.write()
                .withEmulator("127.0.0.1:" + trial.port())
                .withProjectId("bench")
                .withInstanceId("bench")
                .withTableId(BigtableServer.TABLE)
                .withMaxElementsPerBatch(BatcherWrite.batchRows(cells))
                .withoutValidation());
    pipeline.run().waitUntilFinish();
  }

  private static final class ToMutations
      extends SimpleFunction<Long, KV<ByteString, Iterable<Mutation>>> {
    private static final long serialVersionUID = 1L;

    @Override
    public KV<ByteString, Iterable<Mutation>> apply(Long number) {
      MutateRowsRequest.Entry entry =
          Objects.requireNonNull(cells)
              .entry(Objects.requireNonNull(trial).rows().row(number))
              .toProto();
      return KV.of(entry.getRowKey(), entry.getMutationsList());
    }
  }
}
