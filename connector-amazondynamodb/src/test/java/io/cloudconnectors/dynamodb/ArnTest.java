package io.cloudconnectors.dynamodb;

import static io.cloudconnectors.core.contract.Tables.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.standin.Faults;
import io.cloudconnectors.dynamodb.client.TableAddress;
import io.cloudconnectors.dynamodb.standin.DynamoDbStandIn;
import java.util.List;
import java.util.Map;
import org.apache.seatunnel.api.configuration.ReadonlyConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArnTest extends DynamoDbTest {
  private static final String OTHER = "111122223333";
  private static final String RECREATE =
      "key_columns = [id], schema_save_mode = RECREATE_SCHEMA, data_save_mode = DROP_DATA";

  private static String arn(String account, String table) {
    return "arn:aws:dynamodb:us-east-1:" + account + ":table/" + table;
  }

  @Test
  void anArnDecidesTheRegionAndMayBeAnotherAccounts() throws Exception {
    String table = newName();
    service.create(OTHER + "." + table, "id S");
    service.inject(Faults.NONE.withPartialRate(0.5).withSeed(1));

    write(arn(OTHER, table), "region = eu-west-1", "id = string", row("a"), row("b"), row("c"));

    assertThat(read(arn(OTHER, table), "region = eu-west-1", "id = string")).hasSize(3);
  }

  @Test
  void anOwnTableIsCreatedAndRecreatedByItsArn() throws Exception {
    String table = newName();

    write(arn(DynamoDbStandIn.ACCOUNT, table), RECREATE, "id = string", row("a"));
    write(arn(DynamoDbStandIn.ACCOUNT, table), RECREATE, "id = string", row("b"));

    assertThat(service.dump(table)).containsExactly(Map.of("id", "b"));
  }

  @ParameterizedTest
  @CsvSource({"true, true", "true, false", "false, true", "false, false"})
  @Timeout(30)
  void anotherAccountsTableIsNeitherDroppedNorMadeInOurs(boolean theirsExists, boolean oursExists) {
    String table = newName();
    if (theirsExists) {
      service.create(OTHER + "." + table, "id S");
    }
    if (oursExists) {
      service.create(table, "id S");
    }
    List<String> before = service.tables();

    assertThatThrownBy(() -> write(arn(OTHER, table), RECREATE, "id = string", row("a")))
        .hasMessageContainingAll(OTHER, "another account", "role_arn");
    assertThat(service.tables()).isEqualTo(before);
  }

  @Test
  void aUrlOfAnotherRegionIsRefused() {
    JobOptions options =
        JobOptions.of(
            "test",
            DynamoDbOptions.ALL,
            ReadonlyConfig.fromMap(Map.of("url", "https://dynamodb.eu-west-1.amazonaws.com")));

    assertThatThrownBy(() ->
            TableAddress.from(options, arn(OTHER, "orders"), RetryPolicy.within(1, "timeout")))
        .hasMessageContainingAll("us-east-1", "eu-west-1");
  }
}
