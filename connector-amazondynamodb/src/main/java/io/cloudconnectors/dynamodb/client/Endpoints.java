package io.cloudconnectors.dynamodb.client;

import java.net.URI;
import java.util.regex.Pattern;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.endpoint.DualstackEnabledProvider;
import software.amazon.awssdk.awscore.endpoint.FipsEnabledProvider;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.profiles.ProfileFileSystemSetting;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.endpoints.DynamoDbEndpointProvider;
import software.amazon.awssdk.services.dynamodb.streams.endpoints.DynamoDbStreamsEndpointProvider;

/** The addresses of DynamoDB and of DynamoDB Streams. */
@RequiredArgsConstructor
final class Endpoints {
  private static final Pattern AWS_HOST =
      Pattern.compile(".*\\.(amazonaws\\.com(\\.cn)?|api\\.aws)(:443)?");

  private final Region region;

  /** This comes from the job or the environment. */
  private final @Nullable URI chosen;

  URI tables() {
    return chosen != null
        ? chosen
        : DynamoDbEndpointProvider.defaultProvider()
            .resolveEndpoint(
                parameters -> parameters.region(region).useFips(fips()).useDualStack(dualStack()))
            .join()
            .endpointUrl()
            .toUri();
  }

  /** At AWS, streams have a host of their own. Emulators serve both at one address. */
  URI streams() {
    if (chosen != null && !AWS_HOST.matcher(chosen.getAuthority()).matches()) {
      return chosen;
    }
    String host = chosen == null ? "" : chosen.getAuthority();
    return DynamoDbStreamsEndpointProvider.defaultProvider()
        .resolveEndpoint(parameters ->
            parameters
                .region(region)
                .useFips(host.contains("-fips.") || fips())
                .useDualStack(host.contains(".api.aws") || dualStack()))
        .join()
        .endpointUrl()
        .toUri();
  }

  private static boolean fips() {
    return FipsEnabledProvider.builder()
        .profileFile(ProfileFile::defaultProfileFile)
        .profileName(profile())
        .build()
        .isFipsEnabled()
        .orElse(false);
  }

  private static boolean dualStack() {
    return DualstackEnabledProvider.builder()
        .profileFile(ProfileFile::defaultProfileFile)
        .profileName(profile())
        .build()
        .isDualstackEnabled()
        .orElse(false);
  }

  private static String profile() {
    return ProfileFileSystemSetting.AWS_PROFILE.getStringValueOrThrow();
  }
}
