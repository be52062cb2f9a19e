package io.cloudconnectors.core.source.reader;

import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.value.FieldHint;
import io.cloudconnectors.core.value.TableHints;
import java.util.List;
import org.junit.jupiter.api.Test;

class NullFieldsTest {
  @Test
  void theSummaryNamesOnlyTheFieldsThatNeverHadAValue() {
    NullFields fields =
        new NullFields(
            "table t",
            TableHints.withFields(
                Tables.of(
                    "t",
                    "columns = [{name = a, type = int}, {name = b, type = int}, {name = c, type = int}, {name = rest, type = string}]"),
                FieldHint.OVERFLOW,
                List.of("rest")));
    assertThat(fields.summary()).isEmpty();

    fields.add(
        List.of(Tables.row(1, null, null, null), Tables.row((Object) null, null, null, null)));
    fields.add(List.of(Tables.row((Object) null, null, 3, null)));
    assertThat(fields.summary().orElseThrow()).contains("[b] were null in all 3 rows", "table t");

    fields.add(List.of(Tables.row((Object) null, 2, null, null)));
    assertThat(fields.summary()).isEmpty();
  }
}
