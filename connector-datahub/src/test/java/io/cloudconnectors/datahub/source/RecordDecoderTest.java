package io.cloudconnectors.datahub.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.aliyun.datahub.client.impl.request.protobuf.GetRecordsRequestPB;
import com.aliyun.datahub.client.model.protobuf.DatahubProtos;
import io.cloudconnectors.core.proto.ProtoWriter;
import io.cloudconnectors.core.source.RowBatch;
import io.cloudconnectors.datahub.codec.Frame;
import io.cloudconnectors.datahub.codec.Page;
import io.cloudconnectors.datahub.codec.SdkRecords;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.List;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/** The SDK's protobuf, read by our own. */
class RecordDecoderTest {
  @Provide
  Arbitrary<List<SeaTunnelRow>> rows() {
    return SdkRecords.rows();
  }

  private static byte[] reply(List<DatahubProtos.RecordEntry> records) {
    ProtoWriter frame = Frame.begin(0);
    frame.raw(
        DatahubProtos.GetRecordsResponse.newBuilder()
            .setNextCursor("next")
            .setRecordCount(records.size())
            .addAllRecords(
                records.stream()
                    .map(record -> record.toBuilder().setCursor("c").setSerial(-1).build())
                    .toList())
            .setLatestSequence(-1)
            .build()
            .toByteArray());
    return Frame.end(frame);
  }

  private static List<SeaTunnelRow> decoded(byte[] reply) throws IOException {
    RecordDecoder decoder =
        new RecordDecoder(
            SdkRecords.TOPIC,
            new RecordLayout(
                null, SdkRecords.ROW, SdkRecords.FIELDS, null, List.of(), ZoneOffset.UTC, false));
    RowBatch run = new RowBatch();
    for (Page page = new Page(reply); page.hasNext(); ) {
      page.next();
      decoder.decode("0", page, 0, run);
    }
    return run.rows();
  }

  @Property(tries = 100, seed = "2")
  void rowsComeBackAsTheSdkWroteThem(@ForAll("rows") List<SeaTunnelRow> rows) throws IOException {
    assertThat(decoded(reply(SdkRecords.put(rows, 2).getRecordsList()))).isEqualTo(rows);
  }

  @Property(tries = 50, seed = "3")
  void aDamagedReplyIsNoticed(@ForAll("rows") List<SeaTunnelRow> rows, @ForAll int place) {
    byte[] reply = reply(SdkRecords.put(rows, 0).getRecordsList());
    reply[Math.floorMod(place, reply.length)] ^= 1;

    assertThatThrownBy(() -> new Page(reply)).hasMessageContaining("damaged");
  }

  @Property(tries = 20, seed = "4")
  void aReadIsTheSdksByteForByte(@ForAll byte seed) throws IOException {
    String cursor = "2000" + seed;
    int limit = 500 + 3 * seed;

    assertThat(SdkRecords.unframed(Page.request(cursor, limit)))
        .isEqualTo(
            new GetRecordsRequestPB().setCursor(cursor).setLimit(limit).getMessage().toByteArray());
  }
}
