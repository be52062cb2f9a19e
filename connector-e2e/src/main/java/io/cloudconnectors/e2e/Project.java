package io.cloudconnectors.e2e;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Where the checkout, named by the system property {@code project.root}, keeps things. */
public final class Project {
  public static final Path ROOT = Path.of(System.getProperty("project.root")).toAbsolutePath();
  public static final Path EXAMPLES = ROOT.resolve("examples");

  static final Path SETTINGS = ROOT.resolve("connector-e2e/src/main/resources");

  public static final Path LOG_SETTINGS = SETTINGS.resolve("log4j2.properties");

  /** The flag that gives every engine the same plain log. */
  static final String LOGGING = "-Dlog4j2.configurationFile=" + LOG_SETTINGS.toUri();

  private Project() {}

  /** The jar that a module builds. */
  public static Path jar(String module) throws IOException {
    List<Path> jars = list(ROOT.resolve(module).resolve("target"), module + "-*[0-9T].jar");
    if (jars.size() != 1) {
      throw new IOException(
          "Expected one jar of " + module + " but found " + jars + ": run mvn clean package");
    }
    return jars.get(0);
  }

  /** The class path of a packaged module's tests. */
  static String testClassPath(String module) throws IOException {
    Path target = ROOT.resolve(module).resolve("target");
    return String.join(
        File.pathSeparator,
        target.resolve("test-classes").toString(),
        target.resolve("classes").toString(),
        Files.readString(target.resolve("test-classpath.txt")).strip());
  }

  /** The jars of Flink or Spark. */
  static String runtimeClassPath(String engine) throws IOException {
    return Files.readString(ROOT.resolve("connector-e2e/" + engine + "/target/classpath.txt"))
        .strip();
  }

  /** The files of a folder that match, in the order of their names; none if it is missing. */
  public static List<Path> list(Path folder, String glob) throws IOException {
    List<Path> paths = new ArrayList<>();
    if (Files.isDirectory(folder)) {
      try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, glob)) {
        files.forEach(paths::add);
      }
    }
    paths.sort(null);
    return paths;
  }

  /** A new folder under the build's output, where logs stay until the next {@code mvn clean}. */
  public static Path scratch(String name) throws IOException {
    Path parent = Files.createDirectories(ROOT.resolve("connector-e2e/target/runs"));
    return Files.createTempDirectory(parent, name + "-");
  }
}
