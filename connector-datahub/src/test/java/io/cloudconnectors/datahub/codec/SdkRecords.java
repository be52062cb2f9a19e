package io.cloudconnectors.datahub.codec;

import static org.assertj.core.api.Assertions.assertThat;

import com.aliyun.datahub.client.http.converter.MessageInputStream;
import com.aliyun.datahub.client.impl.request.protobuf.PutRecordsRequestPB;
import com.aliyun.datahub.client.model.RecordEntry;
import com.aliyun.datahub.client.model.RecordSchema;
import com.aliyun.datahub.client.model.TupleRecordData;
import com.aliyun.datahub.client.model.protobuf.DatahubProtos;
import io.cloudconnectors.core.value.FieldType;
import io.cloudconnectors.datahub.client.TopicAddress;
import io.cloudconnectors.datahub.client.TopicField;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelDataType;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;

/** Rows of every type, and what Alibaba's SDK makes of them. */
public final class SdkRecords {
  public static final TopicAddress TOPIC = new TopicAddress(null, "p", "t", null);
  public static final List<TopicField> FIELDS =
      Stream.of(DataHubType.values())
          .filter(type -> type != DataHubType.JSON)
          .map(type -> new TopicField(type.name().toLowerCase(Locale.ROOT), type, false))
          .toList();
  public static final FieldType ROW =
      FieldType.of(
          new SeaTunnelRowType(
              FIELDS.stream().map(TopicField::name).toArray(String[]::new),
              FIELDS.stream()
                  .map(field -> field.type().natural())
                  .toArray(SeaTunnelDataType[]::new)));

  private SdkRecords() {}

  public static Arbitrary<List<SeaTunnelRow>> rows() {
    Arbitrary<String> text =
        Arbitraries.oneOf(
            Arbitraries.strings().ascii().ofMaxLength(8),
            Arbitraries.strings().alpha().ofMinLength(120).ofMaxLength(132),
            Arbitraries.strings().alpha().ofMinLength(16_375).ofMaxLength(16_390),
            Arbitraries.strings().withCharRange('\0', '\ud7ff').ofMaxLength(70).map(s -> s + "😀"));
    List<Arbitrary<?>> columns =
        List.of(
            Arbitraries.bytes(),
            Arbitraries.shorts(),
            Arbitraries.integers(),
            Arbitraries.longs().greaterOrEqual(-Long.MAX_VALUE),
            Arbitraries.integers().map(Float::intBitsToFloat),
            Arbitraries.longs().map(Double::longBitsToDouble),
            Arbitraries.longs().map(unscaled -> BigDecimal.valueOf(unscaled, 18)),
            Arbitraries.of(true, false),
            Arbitraries.longs()
                .between(-62135798400000000L, 253402271999000000L)
                .map(micros -> LocalDateTime.of(1970, 1, 1, 0, 0).plus(micros, ChronoUnit.MICROS)),
            text);
    Arbitrary<Object[]> values =
        Combinators.combine(
                columns.stream().map(column -> column.<Object>map(v -> v).injectNull(0.1)).toList())
            .as(List::toArray);
    return Combinators.combine(values, Arbitraries.of(RowKind.class))
        .as((fields, kind) -> {
          SeaTunnelRow row = new SeaTunnelRow(fields);
          row.setRowKind(kind);
          return row;
        })
        .list()
        .ofMinSize(1)
        .ofMaxSize(3)
        .withoutEdgeCases();
  }

  public static DatahubProtos.PutRecordsRequest put(List<SeaTunnelRow> rows, int appendedFields) {
    RecordSchema schema = new RecordSchema();
    for (int i = 0; i < FIELDS.size() + appendedFields; i++) {
      String type = i < FIELDS.size() ? FIELDS.get(i).type().name() : "STRING";
      schema.addField(
          new com.aliyun.datahub.client.model.Field(
              "f" + i, com.aliyun.datahub.client.model.FieldType.valueOf(type)));
    }
    List<RecordEntry> records = new ArrayList<>();
    for (SeaTunnelRow row : rows) {
      TupleRecordData data = new TupleRecordData(schema);
      for (int i = 0; i < row.getArity(); i++) {
        data.setField(
            i,
            row.getField(i) instanceof LocalDateTime time
                ? (Object) (time.toEpochSecond(ZoneOffset.UTC) * 1_000_000 + time.getNano() / 1000)
                : row.getField(i));
      }
      RecordEntry record = new RecordEntry();
      record.setRecordData(data);
      if (row.getRowKind() != RowKind.INSERT) {
        record.addAttribute("row_kind", row.getRowKind().name());
      }
      records.add(record);
    }
    return (DatahubProtos.PutRecordsRequest)
        new PutRecordsRequestPB().setRecords(records).getMessage();
  }

  /** The SDK's reader, which checks the magic, the length and the CRC. */
  public static byte[] unframed(byte[] frame) throws IOException {
    assertThat(ByteBuffer.wrap(frame).getInt(4)).isNotZero();
    return new MessageInputStream(new ByteArrayInputStream(frame), true).readAllBytes();
  }
}
