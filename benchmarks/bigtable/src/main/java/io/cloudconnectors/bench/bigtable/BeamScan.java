package io.cloudconnectors.bench.bigtable;

import com.google.bigtable.v2.Column;
import com.google.bigtable.v2.Row;
import com.google.bigtable.v2.RowFilter;
import io.cloudconnectors.bench.Receipts;
import io.cloudconnectors.bench.Trial;
import java.io.IOException;
import java.util.Objects;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.gcp.bigtable.BigtableIO;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.jspecify.annotations.Nullable;

/** Beam's BigtableIO on the direct runner. */
public final class BeamScan {
  /** The runner's workers are threads of this process. */
  private static @Nullable Cells cells;

  private BeamScan() {}

  public static void main(String[] args) throws IOException {
    Trial trial = Trial.of(args);
    cells = new Cells(trial.rows());
    Pipeline pipeline = Beam.pipeline();
    pipeline
        .apply(
            BigtableIO.read()
                .withEmulator("127.0.0.1:" + trial.port())
                .withProjectId("bench")
                .withInstanceId("bench")
                .withTableId(BigtableServer.TABLE)
                .withRowFilter(RowFilter.newBuilder().setCellsPerColumnLimitFilter(1).build())
                .withoutValidation())
        .apply(ParDo.of(new Receive()));
    pipeline.run().waitUntilFinish();
    Receipts.save(trial);
  }

  /** Decodes each row into its fields. */
  public static final class Receive extends DoFn<Row, Void> {
    private static final long serialVersionUID = 1L;

    @ProcessElement
    public void receive(@Element Row row) {
      Cells codec = Objects.requireNonNull(cells);
      Object[] fields = new Object[codec.count()];
      fields[0] = row.getKey().toStringUtf8();
      for (Column column : row.getFamilies(0).getColumnsList()) {
        int field = codec.field(column.getQualifier());
        fields[field] = codec.decode(field, column.getCells(0).getValue());
      }
      Receipts.ofThisThread().add(fields);
    }
  }
}
