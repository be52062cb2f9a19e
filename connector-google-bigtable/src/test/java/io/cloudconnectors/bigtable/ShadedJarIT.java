package io.cloudconnectors.bigtable;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.bigtable.standin.BigtableStandIn;
import io.cloudconnectors.bigtable.standin.TlsFront;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Relocation can break TLS and authentication, which the plaintext emulator would never show. */
class ShadedJarIT extends BigtableTest {
  private static final String JAR = System.getProperty("plugin.jar");

  private Path folder;
  private TlsFront front;

  @BeforeAll
  void openTheFront(@TempDir Path temporary) throws Exception {
    folder = temporary;
    front = new TlsFront(service, folder);
  }

  @AfterAll
  void closeTheFront() {
    front.close();
  }

  @Test
  void theJarCreatesATableAndWritesOverTlsWithAKeyFile() throws Exception {
    assertThat(failureOf("credentials_path = \"" + front.keyFile() + "\"", Map.of())).isEmpty();
    assertThat(cells()).containsExactly("k cf:a=v");
  }

  @Test
  void applicationDefaultCredentialsAreUsedWithoutAKeyFile() throws Exception {
    assertThat(failureOf("", Map.of("GOOGLE_APPLICATION_CREDENTIALS", front.keyFile().toString())))
        .isEmpty();
    assertThat(cells()).containsExactly("k cf:a=v");
  }

  @Test
  void aKeyOfAnotherCloudMayBeGivenAsTextWithAQuotaProject() throws Exception {
    String key =
        Files.readString(front.keyFile())
            .replaceFirst("\\{", "{\"universe_domain\":\"cloud.test\",");
    front.takeQuotaProjects();

    assertThat(
            failureOf(
                "credentials_json = \"\"\""
                    + key
                    + "\"\"\", universe_domain = cloud.test, quota_project_id = payer",
                Map.of()))
        .isEmpty();

    assertThat(cells()).containsExactly("k cf:a=v");
    assertThat(front.takeQuotaProjects()).containsExactly("payer");
  }

  @Test
  void anotherAccountIsToldWhatToCheck() throws Exception {
    Path stranger = TlsFront.strangerKeyFile(folder.resolve("stranger.json"));
    assertThat(failureOf("credentials_path = \"" + stranger + "\"", Map.of()))
        .contains("UNAUTHENTICATED", "check credentials_path");
    assertThat(service.tables()).doesNotContain(table);
  }

  @Test
  void everyClassLiesUnderTheConnectorsPackage() throws IOException {
    try (JarFile jar = new JarFile(JAR)) {
      assertThat(jar.stream().map(JarEntry::getName).filter(name -> name.endsWith(".class")))
          .isNotEmpty()
          .allMatch(name -> name.startsWith("io/cloudconnectors/bigtable/"));
    }
  }

  /** The output of a failed write, and nothing if it succeeds. */
  private String failureOf(String credentials, Map<String, String> environment) throws Exception {
    Stream<String> engine =
        Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(entry ->
                entry.matches(
                    ".*(org.apache.(seatunnel|commons)|slf4j|bigtable.target.test-classes).*"));
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1"));
    command.addAll(front.jvmOptions());
    command.addAll(
        List.of(
            "-cp",
            Stream.concat(Stream.of(JAR), engine).collect(Collectors.joining(File.pathSeparator)),
            ShadedWrite.class.getName()));
    command.add(
        "project_id = %s, instance_id = %s, table = %s, rowkey_column = [id], endpoint = \"%s\"\n%s"
            .formatted(
                BigtableStandIn.PROJECT,
                BigtableStandIn.INSTANCE,
                table,
                front.endpoint(),
                credentials));
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().putAll(environment);
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return process.waitFor() == 0 ? "" : "Failed: " + output;
  }
}
