package io.cloudconnectors.bench.dynamodb;

import io.cloudconnectors.bench.Receipts;
import io.cloudconnectors.bench.Trial;
import java.io.IOException;
import java.net.URI;
import org.apache.beam.runners.direct.DirectOptions;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.VarIntCoder;
import org.apache.beam.sdk.io.aws2.common.ClientConfiguration;
import org.apache.beam.sdk.io.aws2.dynamodb.DynamoDBIO;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;
import software.amazon.awssdk.regions.Region;

/**
 * Beam's DynamoDBIO. Rows are consumed inside the connector's own mapper, which spares Beam the
 * cost of passing them through its runner.
 */
public final class BeamScan {
  private BeamScan() {}

  public static void main(String[] args) throws IOException {
    Trial trial = Trial.of(args);
    SeaTunnelRowType type = trial.rows().shape().rowType();
    DirectOptions options = PipelineOptionsFactory.as(DirectOptions.class);
    options.setTargetParallelism(SdkScan.SEGMENTS);
    options.setEnforceEncodability(false);
    options.setEnforceImmutability(false);
    Pipeline pipeline = Pipeline.create(options);
    pipeline.apply(
        DynamoDBIO.<Integer>read()
            .withClientConfiguration(
                ClientConfiguration.create(
                    SdkScan.CREDENTIALS, Region.US_EAST_1, URI.create(trial.url())))
            .withScanRequestFn(none -> SdkScan.request().build())
            .withScanResponseMapperFn(page -> {
              SdkScan.receive(type, page);
              return page.count();
            })
            .withCoder(VarIntCoder.of()));
    pipeline.run().waitUntilFinish();
    Receipts.save(trial);
  }
}
