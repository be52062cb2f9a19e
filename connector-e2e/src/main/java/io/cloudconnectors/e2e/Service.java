package io.cloudconnectors.e2e;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import lombok.AccessLevel;
import lombok.Getter;
import lombok.RequiredArgsConstructor;

/**
 * The connectors. Homes, stand-ins, engine tests and the demo all follow this table; a new row also
 * needs its module named in this module's pom, so that it is built first.
 */
@Getter
@RequiredArgsConstructor
@SuppressWarnings("ImmutableEnumChecker") // The collections are unmodifiable.
public enum Service {
  DYNAMODB(
      "connector-amazondynamodb",
      "AmazonDynamoDB",
      "io.cloudconnectors.dynamodb.standin.DynamoDbStandIn",
      Kind.STORE,
      Map.of(
          "AWS_ENDPOINT_URL", "url",
          "AWS_REGION", "region",
          "AWS_ACCESS_KEY_ID", "access_key_id",
          "AWS_SECRET_ACCESS_KEY", "secret_access_key"),
      new DemoStep("01-dynamodb-copy.conf", "every_type_copy")),
  BIGTABLE(
      "connector-google-bigtable",
      "GoogleBigtable",
      "io.cloudconnectors.bigtable.standin.BigtableStandIn",
      Kind.STORE,
      Map.of("BIGTABLE_EMULATOR_HOST", "emulator_host"),
      new DemoStep("10-dynamodb-to-bigtable.conf", "every_type")),
  DATAHUB(
      "connector-datahub",
      "DataHub",
      "io.cloudconnectors.datahub.standin.DataHubStandIn",
      Kind.LOG,
      Map.of(
          "DATAHUB_ENDPOINT", "endpoint",
          "ALIBABA_CLOUD_ACCESS_KEY_ID", "accessId",
          "ALIBABA_CLOUD_ACCESS_KEY_SECRET", "accessKey"),
      new DemoStep("20-bigtable-to-datahub.conf", "every_type"));

  /** What sets services apart in the tests that they share. */
  private enum Kind {
    /** Keeps one row for each key. */
    STORE,
    /** Keeps every record. */
    LOG
  }

  /** The example that the demo runs for a service, and the table that it fills there. */
  public record DemoStep(String example, String table) {}

  private final String module;
  private final String plugin;
  private final String standInClass;

  @Getter(AccessLevel.NONE)
  private final Kind kind;

  /** The variables that examples rely on, each with the connection option that holds its value. */
  private final Map<String, String> variables;

  private final DemoStep demo;

  public boolean isStore() {
    return kind == Kind.STORE;
  }

  public Plugin jar() throws IOException {
    return new Plugin(Project.jar(module), List.of(plugin));
  }
}
