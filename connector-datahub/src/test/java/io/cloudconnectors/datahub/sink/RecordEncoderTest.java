package io.cloudconnectors.datahub.sink;

import static org.assertj.core.api.Assertions.assertThat;

import com.aliyun.datahub.client.model.protobuf.DatahubProtos;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.sink.Entry;
import io.cloudconnectors.core.sink.Upstream;
import io.cloudconnectors.core.sink.UpstreamZone;
import io.cloudconnectors.datahub.DataHubOptions;
import io.cloudconnectors.datahub.client.TopicDefinition;
import io.cloudconnectors.datahub.codec.SdkRecords;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.seatunnel.api.configuration.ReadonlyConfig;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/** Our own protobuf, held against the SDK's. */
class RecordEncoderTest {
  @Provide
  Arbitrary<List<SeaTunnelRow>> rows() {
    return SdkRecords.rows();
  }

  private static byte[] ours(List<SeaTunnelRow> rows, int appendedFields) {
    DataHubSinkSettings table =
        DataHubSinkSettings.builder()
            .topic(SdkRecords.TOPIC)
            .rowType(SdkRecords.ROW)
            .keyFields(List.of())
            .zone(
                UpstreamZone.from(
                    JobOptions.of(
                        "test",
                        DataHubOptions.ALL,
                        ReadonlyConfig.fromMap(Map.of("time_zone", "UTC"))),
                    Upstream.of(Tables.LEDGER)))
            .build();
    RecordEncoder encoder =
        new RecordEncoder(table, new TopicDefinition(SdkRecords.FIELDS, 1, false));
    List<Entry> entries = rows.stream().map(encoder::encode).toList();
    return PendingRecord.frame(entries, SdkRecords.FIELDS.size() + appendedFields, false);
  }

  /** Floating-point numbers are left to the next property: the JDK may print a digit more. */
  @Property(tries = 100, seed = "1")
  void aPutIsTheSdksByteForByte(@ForAll("rows") List<SeaTunnelRow> rows, @ForAll boolean widened)
      throws IOException {
    rows.forEach(row -> Arrays.fill(row.getFields(), 4, 6, null));
    int appended = widened ? 70 : 0;

    assertThat(SdkRecords.unframed(ours(rows, appended)))
        .isEqualTo(SdkRecords.put(rows, appended).toByteArray());
  }

  @Property(tries = 100, seed = "2")
  void floatingPointNumbersKeepTheirValue(@ForAll("rows") List<SeaTunnelRow> rows)
      throws IOException {
    DatahubProtos.RecordData data =
        DatahubProtos.PutRecordsRequest.parseFrom(SdkRecords.unframed(ours(rows, 0)))
            .getRecords(0)
            .getData();

    assertThat(
            data.getData(4).hasValue()
                ? Float.valueOf(data.getData(4).getValue().toStringUtf8())
                : null)
        .isEqualTo(rows.get(0).getField(4));
    assertThat(
            data.getData(5).hasValue()
                ? Double.valueOf(data.getData(5).getValue().toStringUtf8())
                : null)
        .isEqualTo(rows.get(0).getField(5));
  }
}
