package io.cloudconnectors.bench.dynamodb;

import io.cloudconnectors.bench.Trial;
import io.cloudconnectors.testkit.Rows;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.base.sink.writer.ElementConverter;
import org.apache.flink.connector.dynamodb.sink.DynamoDbSink;
import org.apache.flink.connector.dynamodb.sink.DynamoDbWriteRequest;
import org.apache.flink.connector.dynamodb.sink.DynamoDbWriteRequestType;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;

/** Flink's DynamoDB sink, in a local Flink at parallelism 1. */
public final class FlinkWrite {
  private static final int IN_FLIGHT = 200;

  private FlinkWrite() {}

  public static void main(String[] args) throws Exception {
    Trial trial = Trial.of(args);
    Properties client = new Properties();
    client.setProperty("aws.endpoint", trial.url());
    client.setProperty("aws.region", "us-east-1");
    client.setProperty("aws.credentials.provider", "BASIC");
    client.setProperty("aws.credentials.provider.basic.accesskeyid", "dummy");
    client.setProperty("aws.credentials.provider.basic.secretkey", "dummy");
    Configuration loopback =
        Configuration.fromMap(
            Map.of(
                "rest.bind-address", "127.0.0.1",
                "rest.bind-port", "0",
                "jobmanager.bind-host", "127.0.0.1",
                "taskmanager.bind-host", "127.0.0.1"));

    StreamExecutionEnvironment flink =
        StreamExecutionEnvironment.createLocalEnvironment(1, loopback);
    flink.getConfig().enableObjectReuse();
    flink
        .fromSequence(0, trial.rows().count() - 1)
        .sinkTo(
            DynamoDbSink.<Long>builder()
                .setTableName(DynamoDbServer.TABLE)
                .setDynamoDbProperties(client)
                .setElementConverter(new Puts(args))
                .setMaxInFlightRequests(IN_FLIGHT)
                .setOverwriteByPartitionKeys(
                    trial.rows().keys() < trial.rows().count() ? List.of("id") : List.of())
                .build());
    flink.execute();
  }

  /** Turns a row's number into its put. */
  private static final class Puts implements ElementConverter<Long, DynamoDbWriteRequest> {
    private static final long serialVersionUID = 1L;

    private final String[] args;
    private final transient Rows rows;
    private final transient SeaTunnelRowType type;

    Puts(String[] args) {
      this.args = args;
      rows = Trial.of(args).rows();
      type = rows.shape().rowType();
    }

    private Object readResolve() {
      return new Puts(args);
    }

    @Override
    public DynamoDbWriteRequest apply(Long number, SinkWriter.Context context) {
      return DynamoDbWriteRequest.builder()
          .setType(DynamoDbWriteRequestType.PUT)
          .setItem(SdkItems.item(type, rows.row(number)))
          .build();
    }
  }
}
