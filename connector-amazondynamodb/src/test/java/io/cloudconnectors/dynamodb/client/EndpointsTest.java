package io.cloudconnectors.dynamodb.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.regions.Region;

class EndpointsTest {
  @ParameterizedTest
  @CsvSource({
    "us-east-1, , https://streams.dynamodb.us-east-1.amazonaws.com",
    "eu-west-1, https://dynamodb.eu-west-1.amazonaws.com, https://streams.dynamodb.eu-west-1.amazonaws.com",
    "eu-west-1, https://1234.ddb.eu-west-1.amazonaws.com:443/, https://streams.dynamodb.eu-west-1.amazonaws.com",
    "cn-north-1, https://dynamodb.cn-north-1.amazonaws.com.cn, https://streams.dynamodb.cn-north-1.amazonaws.com.cn",
    "us-east-1, https://dynamodb-fips.us-east-1.amazonaws.com, https://streams.dynamodb-fips.us-east-1.amazonaws.com",
    "us-east-1, http://127.0.0.1:8000, http://127.0.0.1:8000"
  })
  void streamsHaveTheirOwnHostAtAwsOnly(String region, URI url, URI expected) {
    assertThat(new Endpoints(Region.of(region), url).streams()).isEqualTo(expected);
  }
}
