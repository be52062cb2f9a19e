package io.cloudconnectors.datahub.standin;

import static io.cloudconnectors.datahub.standin.DataHubMock.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.aliyun.datahub.client.DatahubClient;
import com.aliyun.datahub.client.DatahubClientBuilder;
import com.aliyun.datahub.client.auth.AliyunAccount;
import com.aliyun.datahub.client.common.DatahubConfig;
import com.aliyun.datahub.client.http.HttpConfig;
import com.aliyun.datahub.client.model.CompressType;
import com.aliyun.datahub.client.model.CursorType;
import com.aliyun.datahub.client.model.ExpandMode;
import com.aliyun.datahub.client.model.Field;
import com.aliyun.datahub.client.model.FieldType;
import com.aliyun.datahub.client.model.PutErrorEntry;
import com.aliyun.datahub.client.model.RecordEntry;
import com.aliyun.datahub.client.model.RecordSchema;
import com.aliyun.datahub.client.model.RecordType;
import com.aliyun.datahub.client.model.ShardEntry;
import com.aliyun.datahub.client.model.ShardState;
import com.aliyun.datahub.client.model.SubscriptionOffset;
import io.cloudconnectors.core.standin.Faults;
import io.cloudconnectors.core.standin.LedgerRow;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The mock, as Alibaba's unmodified client sees it. */
class DataHubMockTest {
  @AutoClose private final DataHubStandIn service = new DataHubStandIn();
  private final DatahubClient sdk = service.sdk();

  private DatahubClient user(String key, CompressType compression) {
    return DatahubClientBuilder.newBuilder()
        .setDatahubConfig(
            new DatahubConfig(service.endpoint(), new AliyunAccount(DataHubMock.ACCESS_ID, key)))
        .setHttpConfig(new HttpConfig().setCompressType(compression))
        .build();
  }

  private static void assertRefused(String code, ThrowingCallable call) {
    assertThatThrownBy(call).hasFieldOrPropertyWithValue("errorCode", code);
  }

  private String cursor(CursorType type, long at) {
    return sdk.getCursor(PROJECT, "t", "0", type, at).getCursor();
  }

  private void putBlobs(String... blobs) {
    for (String blob : blobs) {
      sdk.putRecordsByShard(PROJECT, "t", "0", List.of(service.record("t", blob)));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"NONE", "LZ4", "DEFLATE"})
  void recordsComeBackAsTheyWereWritten(CompressType compression) {
    DatahubClient client = user(DataHubMock.ACCESS_KEY, compression);
    RecordSchema schema = new RecordSchema();
    schema.addField(new Field("a", FieldType.STRING));
    schema.addField(new Field("b", FieldType.BIGINT, false));
    client.createTopic(PROJECT, "t", 1, 3, RecordType.TUPLE, schema, "");
    RecordEntry tagged = service.record("t", "", "1");
    tagged.addAttribute("k", "v");
    client.putRecordsByShard(PROJECT, "t", "0", List.of(tagged, service.record("t", null, "2")));

    assertThat(client.getTopic(PROJECT, "T").getRecordSchema()).isEqualTo(schema);
    assertThat(
            client
                .getRecords(PROJECT, "t", "0", schema, cursor(CursorType.OLDEST, -1), 10)
                .getRecords())
        .extracting(RecordEntry::getSequence)
        .containsExactly(0L, 1L);
    assertThat(service.dump("t"))
        .containsExactly(Map.of("a", "", "b", "1", "@k", "v"), Map.of("b", "2"));
  }

  @Test
  void aWrongKeyAndMissingThingsAreRefusedByCode() {
    service.createTopic("t", 1);
    assertRefused("Unauthorized", () -> user("wrong", CompressType.NONE).getTopic(PROJECT, "t"));
    assertRefused("NoSuchProject", () -> sdk.getTopic("other", "t"));
    assertRefused("NoSuchTopic", () -> sdk.getTopic(PROJECT, "other"));
    assertRefused("NoSuchShard", () -> sdk.getCursor(PROJECT, "t", "9", CursorType.OLDEST));
    assertRefused(
        "TopicAlreadyExist", () -> sdk.createTopic(PROJECT, "t", 1, 1, RecordType.BLOB, ""));
  }

  @Test
  void aBadRecordFailsAloneInARoutedPutAndWithAllOthersInAPutToAShard() {
    service.createTopic("t", 1, "n TINYINT NOT NULL");
    List<RecordEntry> records =
        List.of(service.record("t", "1"), service.record("t", "128"), service.record("t"));

    assertRefused("MalformedRecord", () -> sdk.putRecordsByShard(PROJECT, "t", "0", records));
    assertThat(service.dump("t")).isEmpty();
    assertThat(sdk.putRecords(PROJECT, "t", records).getPutErrorEntries())
        .extracting(PutErrorEntry::getIndex)
        .containsExactly(1, 2);
    assertThat(service.dump("t")).hasSize(1);
  }

  @Test
  void theLimitsOfARequestAndOfAShardHold() {
    service.createTopic("t", 1, "s STRING");
    RecordEntry large = service.record("t", "x".repeat(2 << 20));
    List<RecordEntry> many = Collections.nCopies(10_001, service.record("t", ""));
    DatahubClient client = user(DataHubMock.ACCESS_KEY, CompressType.LZ4);

    assertRefused("InvalidParameter", () -> client.putRecords(PROJECT, "t", many));
    assertRefused("InvalidParameter", () -> client.putRecords(PROJECT, "t", List.of(large, large)));
    assertRefused("MalformedRecord", () -> putBlobs("x".repeat((2 << 20) + 1)));
    assertRefused(
        "LimitExceeded",
        () -> {
          for (int i = 0; i < 200; i++) {
            client.putRecordsByShard(PROJECT, "t", "0", List.of(large));
          }
        });
  }

  @Test
  void splitsAndMergesCloseTheParentsAndKeepEachKeysOrder() {
    service.createLedger("t");
    service.load("t", List.of(new LedgerRow("a", 1, "")));
    sdk.splitShard(PROJECT, "t", "0");
    service.load("t", List.of(new LedgerRow("a", 2, "")));
    sdk.mergeShard(PROJECT, "t", "4", "5");
    service.load("t", List.of(new LedgerRow("a", 3, "")));

    assertThat(sdk.listShard(PROJECT, "t").getShards().subList(4, 7))
        .extracting(ShardEntry::getState, ShardEntry::getParentShardIds)
        .containsExactly(
            tuple(ShardState.CLOSED, List.of("0")),
            tuple(ShardState.CLOSED, List.of("0")),
            tuple(ShardState.ACTIVE, List.of("4", "5")));
    // The MD5 of "a" begins with 0CC1.
    assertThat(service.records("t"))
        .extracting(RecordEntry::getShardId)
        .containsExactly("0", "4", "6");
    assertRefused("InvalidShardOperation", () -> putBlobs("a"));
    assertRefused("InvalidParameter", () -> sdk.mergeShard(PROJECT, "t", "1", "3"));
  }

  @Test
  void anExtendTopicGrowsAndDoesNotRouteByKey() {
    sdk.createTopic(PROJECT, "t", 1, 1, RecordType.BLOB, "", ExpandMode.ONLY_EXTEND);
    sdk.extendShard(PROJECT, "t", 3);
    RecordEntry keyed = service.record("t", "x");
    keyed.setPartitionKey("k");

    assertThat(sdk.getTopic(PROJECT, "t").getShardCount()).isEqualTo(3);
    assertThat(sdk.putRecords(PROJECT, "t", List.of(keyed)).getFailedRecordCount()).isOne();
  }

  @Test
  void cursorsPointAtRecordsAndExpire() {
    service.createTopic("t", 1);
    putBlobs("a", "b", "c");
    String oldest = cursor(CursorType.OLDEST, -1);
    String second = cursor(CursorType.SEQUENCE, 1);
    service.mock().topic("t").trim("0", 1);

    assertThat(sdk.getCursor(PROJECT, "t", "0", CursorType.LATEST).getSequence()).isEqualTo(2);
    assertThat(sdk.getRecords(PROJECT, "t", "0", second, 10).getRecordCount()).isEqualTo(2);
    assertRefused("SeekOutOfRange", () -> sdk.getRecords(PROJECT, "t", "0", oldest, 10));
    assertRefused("SeekOutOfRange", () -> cursor(CursorType.SEQUENCE, 0));
    assertRefused("SeekOutOfRange", () -> cursor(CursorType.SYSTEM_TIME, Long.MAX_VALUE));
    service.mock().topic("t").expireCursors();
    assertRefused("InvalidCursor", () -> sdk.getRecords(PROJECT, "t", "0", second, 10));
  }

  @Test
  void onlyTheNewestSessionOfASubscriptionCommits() {
    service.createTopic("t", 1);
    String id = sdk.createSubscription(PROJECT, "t", "").getSubId();
    Map<String, SubscriptionOffset> offsets =
        sdk.openSubscriptionSession(PROJECT, "t", id, List.of("0")).getOffsets();
    assertThat(offsets.get("0").getSequence()).isEqualTo(-1);
    offsets.get("0").setSequence(7);
    sdk.commitSubscriptionOffset(PROJECT, "t", id, offsets);

    assertThat(sdk.openSubscriptionSession(PROJECT, "t", id, List.of("0")).getOffsets().get("0"))
        .hasFieldOrPropertyWithValue("sequence", 7L);
    assertRefused(
        "OffsetSessionChanged", () -> sdk.commitSubscriptionOffset(PROJECT, "t", id, offsets));
  }

  @Test
  void aPutWhoseReplyIsDroppedIsStored() {
    service.createTopic("t", 1);
    service.inject(Faults.NONE.withDropRate(1));
    DatahubClient client = user(DataHubMock.ACCESS_KEY, CompressType.NONE);

    assertThatThrownBy(() -> client.putRecords(PROJECT, "t", List.of(service.record("t", "a"))))
        .hasCauseInstanceOf(IOException.class);
    assertThat(service.dump("t")).contains(Map.of("data", "a"));
  }
}
