package io.cloudconnectors.bench.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.bench.HttpListener;
import io.cloudconnectors.bench.Store;
import io.cloudconnectors.bench.Verdict;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ItemChecksumsTest {
  private static final String EXPECTED = "{'id':{'S':'k0'},'a':{'N':'10.0'},'b':{'BOOL':true}}";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {'b':{'BOOL':true}, 'a':{'N':'10'}, 'id':{'S':'k0'}}  | EXACT
          {'id':{'S':'k0'},'a':{'N':'1'},'b':{'BOOL':true}}     | WRONG_VALUES
          {'id':{'S':'k0'},'a':{'N':'10.01'},'b':{'BOOL':true}} | WRONG_VALUES
          {'id':{'S':'k0'},'a':{'S':'10'},'b':{'BOOL':true}}    | WRONG_VALUES
          {'id':{'S':'k0'},'a':{'N':'10'},'b':{'BOOL':false}}   | WRONG_VALUES
          {'id':{'S':'k0'},'b':{'N':'10'},'a':{'BOOL':true}}    | WRONG_VALUES
          {'id':{'S':'k0'},'a':{'N':'10'}}                      | WRONG_VALUES
          """)
  void anItemIsExactOnlyWithEveryNameTypeAndValue(String item, Verdict verdict) {
    byte[] expected = EXPECTED.replace('\'', '"').getBytes(StandardCharsets.UTF_8);
    Store store = new Store(1, key -> ItemChecksums.ofItem(expected));
    String batch = "{'RequestItems':{'bench':[{'PutRequest':{'Item':" + item + "}}]}}";

    ItemChecksums.ofBatch(HttpListener.bytes(batch.replace('\'', '"')))
        .forEach(put -> store.put(put.key(), put.checksum()));

    assertThat(store.audit()).isEqualTo(verdict);
    assertThat(store.audit()).as("with nothing written since").isEqualTo(Verdict.WRONG_COUNT);
  }
}
