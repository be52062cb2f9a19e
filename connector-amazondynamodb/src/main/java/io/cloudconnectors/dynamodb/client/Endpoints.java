package io.cloudconnectors.dynamodb.client;

import java.net.URI;
import java.util.concurrent.CompletionException;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.endpoint.DualstackEnabledProvider;
import software.amazon.awssdk.awscore.endpoint.FipsEnabledProvider;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.profiles.ProfileFileSystemSetting;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.endpoints.DynamoDbEndpointProvider;
import software.amazon.awssdk.services.dynamodb.streams.endpoints.DynamoDbStreamsEndpointProvider;

/** The addresses of DynamoDB and of DynamoDB Streams, as the SDK's resolvers give them. */
@RequiredArgsConstructor
final class Endpoints {
  private final Region region;

  /** This comes from the job or the environment. */
  private final @Nullable URI chosen;

  URI tables() {
    return chosen != null ? chosen : tables(fips(), dualStack());
  }

  private URI tables(boolean fips, boolean dualStack) {
    return DynamoDbEndpointProvider.defaultProvider()
        .resolveEndpoint(
            parameters -> parameters.region(region).useFips(fips).useDualStack(dualStack))
        .join()
        .endpointUrl()
        .toUri();
  }

  /** At AWS, streams have a host of their own. Emulators serve both at one address. */
  URI streams() {
    URI emulator = emulator();
    if (emulator != null) {
      return emulator;
    }
    boolean fips = (chosen != null && chosen.getAuthority().contains("-fips.")) || fips();
    return DynamoDbStreamsEndpointProvider.defaultProvider()
        .resolveEndpoint(parameters ->
            parameters.region(region).useFips(fips).useDualStack(isDualStack() || dualStack()))
        .join()
        .endpointUrl()
        .toUri();
  }

  /** The chosen address, unless it is at AWS. */
  @Nullable URI emulator() {
    return chosen != null && !isInAwsDomain(false) && !isDualStack() ? chosen : null;
  }

  private boolean isDualStack() {
    return isInAwsDomain(true);
  }

  /**
   * Whether the chosen address is the region's dual-stack one, which the SDK takes only as a
   * setting and not as an address.
   */
  boolean isRegionalDualStack() {
    return chosen != null
        && isDualStack()
        && tables(false, true).getHost().equals(chosen.getHost());
  }

  /**
   * The domain is what follows the region in the region's own address, so it covers VPC and account
   * endpoints too.
   */
  private boolean isInAwsDomain(boolean dualStack) {
    if (chosen == null || chosen.getHost() == null) {
      return false;
    }
    try {
      String regional = tables(false, dualStack).getHost();
      int at = regional.indexOf(region.id() + ".");
      return at >= 0 && chosen.getHost().endsWith(regional.substring(at + region.id().length()));
    } catch (CompletionException noSuchEndpoint) {
      return false;
    }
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
