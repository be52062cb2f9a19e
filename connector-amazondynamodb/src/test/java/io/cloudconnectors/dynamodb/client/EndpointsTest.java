package io.cloudconnectors.dynamodb.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.dynamodb.DynamoDbOptions;
import java.net.URI;
import java.util.Map;
import org.apache.seatunnel.api.configuration.ReadonlyConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;

class EndpointsTest {
  @ParameterizedTest
  @CsvSource({
    "us-east-1, , https://streams.dynamodb.us-east-1.amazonaws.com",
    "eu-west-1, https://dynamodb.eu-west-1.amazonaws.com, https://streams.dynamodb.eu-west-1.amazonaws.com",
    "eu-west-1, https://1234.ddb.eu-west-1.amazonaws.com:443/, https://streams.dynamodb.eu-west-1.amazonaws.com",
    "cn-north-1, https://dynamodb.cn-north-1.amazonaws.com.cn, https://streams.dynamodb.cn-north-1.amazonaws.com.cn",
    "us-east-1, https://dynamodb-fips.us-east-1.amazonaws.com, https://streams.dynamodb-fips.us-east-1.amazonaws.com",
    "eusc-de-east-1, https://dynamodb.eusc-de-east-1.amazonaws.eu, https://streams.dynamodb.eusc-de-east-1.amazonaws.eu",
    "cn-north-1, https://dynamodb.cn-north-1.api.amazonwebservices.com.cn, https://streams-dynamodb.cn-north-1.api.amazonwebservices.com.cn",
    "eu-west-1, https://dynamodb.eu-west-1.api.aws, https://streams-dynamodb.eu-west-1.api.aws",
    "local, http://127.0.0.1:8000, http://127.0.0.1:8000",
    "us-east-1, http://127.0.0.1:8000, http://127.0.0.1:8000"
  })
  void streamsHaveTheirOwnHostAtAwsOnly(String region, URI url, URI expected) {
    assertThat(new Endpoints(Region.of(region), url).streams()).isEqualTo(expected);
  }

  /**
   * The SDK's resolver refuses this address as an override. The request is stopped before it is
   * sent.
   */
  @Test
  void theDualStackAddressIsOneThatTheSdksClientTakes() {
    JobOptions options =
        JobOptions.of(
            "test",
            DynamoDbOptions.ALL,
            ReadonlyConfig.fromMap(Map.of("url", "https://dynamodb.eu-west-1.api.aws")));
    AwsCredentialsProvider dummy =
        StaticCredentialsProvider.create(AwsBasicCredentials.create("id", "key"));
    SdkHttpClient stopping =
        new SdkHttpClient() {
          @Override
          public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
            throw new IllegalStateException("to " + request.httpRequest().host());
          }

          @Override
          public void close() {}
        };

    try (DynamoDbClient sdk =
        Connection.client(
            ConnectionSettings.from(options, null).url(), Region.EU_WEST_1, dummy, stopping)) {
      assertThatThrownBy(sdk::listTables).hasMessageContaining("to dynamodb.eu-west-1.api.aws");
    }
  }
}
