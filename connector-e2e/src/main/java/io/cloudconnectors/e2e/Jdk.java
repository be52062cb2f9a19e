package io.cloudconnectors.e2e;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;

/** A JDK on this machine, with its feature version, such as 8 or 25. */
public record Jdk(int version, Path home) {
  /** The one that runs the build. */
  public static final Jdk CURRENT =
      new Jdk(Runtime.version().feature(), Path.of(System.getProperty("java.home")));

  private static final Path TOOLCHAINS =
      Project.ROOT.resolve("connector-e2e/target/toolchains.xml");
  private static final Pattern TOOLCHAIN =
      Pattern.compile("(?s)<toolchain>.*?<version>(?:1\\.)?(\\d+).*?<jdkHome>(.*?)</jdkHome>");

  /** One of this version, among those that Maven's toolchains plugin has found. */
  public static Optional<Jdk> find(int version) throws IOException {
    if (version == CURRENT.version) {
      return Optional.of(CURRENT);
    }
    return TOOLCHAIN
        .matcher(Files.readString(TOOLCHAINS))
        .results()
        .map(found -> new Jdk(Integer.parseInt(found.group(1)), Path.of(found.group(2))))
        .filter(jdk -> jdk.version == version)
        .findFirst();
  }

  /** What a test says when it needs this version and finds none. */
  public static String howToInstall(int version) {
    return "install a JDK "
        + version
        + " under /usr/lib/jvm or ~/.jdks, or name one in JAVA"
        + version
        + "_HOME";
  }

  String tool(String name) {
    return home.resolve("bin").resolve(name).toString();
  }
}
