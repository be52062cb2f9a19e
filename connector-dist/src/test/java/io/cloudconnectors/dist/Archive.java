package io.cloudconnectors.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.e2e.Jdk;
import io.cloudconnectors.e2e.Project;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The release archive, unpacked outside the checkout and under a path with spaces. */
record Archive(Path root) {
  /** A command's exit code, and all that it printed. */
  record Result(int exitCode, String output) {}

  static Archive unpack(Path parent) throws IOException, InterruptedException {
    Path archive = Project.list(Project.ROOT.resolve("connector-dist/target"), "*.tar.gz").get(0);
    Path folder = Files.createDirectories(parent.resolve("my downloads"));
    assertThat(run(folder, "tar", "-xzf", archive.toString()).exitCode()).isZero();
    return new Archive(Project.list(folder, "*").get(0));
  }

  Result install(String... arguments) throws IOException, InterruptedException {
    return run(
        root.getParent(),
        Stream.concat(Stream.of(root.resolve("bin/install").toString()), Stream.of(arguments))
            .toArray(String[]::new));
  }

  /** Runs a command with this JVM's Java first on the path, and with Maven offline. */
  static Result run(Path folder, String... command) throws IOException, InterruptedException {
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder
        .environment()
        .put(
            "PATH", Jdk.CURRENT.home().resolve("bin") + File.pathSeparator + System.getenv("PATH"));
    builder
        .environment()
        .put("MAVEN_ARGS", "--offline -Dmaven.repo.local=" + System.getProperty("localRepository"));
    Process process = builder.redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Result(process.waitFor(), output);
  }
}
