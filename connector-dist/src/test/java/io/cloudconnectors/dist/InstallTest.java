package io.cloudconnectors.dist;

import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.e2e.Project;
import io.cloudconnectors.e2e.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InstallTest {
  /** As in SeaTunnel's releases, but with Windows line ends and none after the last line. */
  private static final String STOCK_MAPPING =
      "# SeaTunnel's plugins\r\nseatunnel.source.AmazonDynamodb = connector-amazondynamodb\r\n"
          + "seatunnel.sink.AmazonDynamodb = connector-amazondynamodb\r\nseatunnel.sink.DataHub = connector-datahub";

  @TempDir Path outside;
  private Archive archive;
  private Path home;
  private Path mapping;

  @BeforeEach
  void makeHome() throws Exception {
    archive = Archive.unpack(outside);
    home = outside.resolve("apache seatunnel");
    Files.createDirectories(home.resolve("starter"));
    Files.writeString(
        Files.createDirectories(home.resolve("config")).resolve("log4j2.properties"),
        "rootLogger.level = INFO");
    mapping =
        Files.writeString(
            Files.createDirectories(home.resolve("connectors"))
                .resolve("plugin-mapping.properties"),
            STOCK_MAPPING);
    for (String jar :
        List.of(
            "connector-amazondynamodb-2.3.8.jar",
            "Connector-DataHub-2.3.8.jar",
            "connector-jdbc-2.3.8.jar")) {
      Files.writeString(mapping.resolveSibling(jar), jar);
    }
  }

  /** Each file and folder, with its content's hash. */
  private Map<Path, Integer> contents() throws IOException {
    Map<Path, Integer> contents = new TreeMap<>();
    try (Stream<Path> paths = Files.walk(home)) {
      for (Path path : paths.toList()) {
        contents.put(
            home.relativize(path),
            Files.isDirectory(path) ? 0 : Arrays.hashCode(Files.readAllBytes(path)));
      }
    }
    return contents;
  }

  private List<String> jars(Path folder) throws IOException {
    return Project.list(folder, "*.jar").stream().map(jar -> jar.getFileName().toString()).toList();
  }

  @Test
  void theArchiveHoldsJarsExamplesAndLicences() throws IOException {
    assertThat(jars(archive.root().resolve("connectors"))).hasSameSizeAs(Service.values());
    assertThat(Project.list(archive.root().resolve("examples"), "*"))
        .hasSameSizeAs(Project.list(Project.EXAMPLES, "*"));
    assertThat(archive.root().resolve("licenses/THIRD-PARTY.txt"))
        .content()
        .contains("awssdk:dynamodb", "google-cloud-bigtable", "aliyun-sdk-datahub")
        .doesNotContain("junit");
    assertThat(
            Project.list(archive.root().resolve("licenses"), "jackson-core*")
                .get(0)
                .resolve("META-INF/NOTICE"))
        .exists();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void installingTwiceChangesNothingAndUninstallingPutsEverythingBack(boolean fromCheckout)
      throws Exception {
    Archive source = fromCheckout ? new Archive(Project.ROOT) : archive;
    Map<Path, Integer> before = contents();

    assertThat(source.install(home.toString()).exitCode()).isZero();
    List<String> expected = new ArrayList<>(jars(archive.root().resolve("connectors")));
    expected.add("connector-jdbc-2.3.8.jar");
    assertThat(jars(mapping.getParent())).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(Files.readAllLines(mapping))
        .filteredOn(line -> line.startsWith("seatunnel."))
        .hasSize(6)
        .contains(
            "seatunnel.source.DataHub = connector-datahub",
            "seatunnel.sink.GoogleBigtable = connector-google-bigtable");

    Map<Path, Integer> installed = contents();
    assertThat(source.install(home.toString()))
        .isEqualTo(new Archive.Result(0, "Nothing to change.\n"));
    assertThat(contents()).isEqualTo(installed);

    assertThat(source.install("--uninstall", home.toString()).exitCode()).isZero();
    assertThat(contents()).isEqualTo(before);
    assertThat(source.install(home.toString(), "--uninstall"))
        .isEqualTo(new Archive.Result(0, "Nothing to change.\n"));
  }

  @Test
  void anUpgradeReplacesOurJarAndUninstallingKeepsTheUsersLaterLines() throws Exception {
    List<String> stock = jars(mapping.getParent());
    archive.install(home.toString());
    Path jar = Project.list(archive.root().resolve("connectors"), "connector-datahub*").get(0);
    Files.move(jar, jar.resolveSibling("connector-datahub-99.0.jar"));
    Files.writeString(mapping, "\nseatunnel.sink.Mine = mine\n", StandardOpenOption.APPEND);

    archive.install(home.toString());
    assertThat(jars(mapping.getParent()))
        .filteredOn(name -> name.contains("datahub"))
        .containsExactly("connector-datahub-99.0.jar");

    archive.install("--uninstall", home.toString());
    assertThat(jars(mapping.getParent())).isEqualTo(stock);
    assertThat(Files.readString(mapping))
        .isEqualTo(STOCK_MAPPING + "\nseatunnel.sink.Mine = mine\n");
  }

  @Test
  void aFolderThatIsNoHomeOrMapsANameElsewhereIsRefusedUntouched() throws Exception {
    Files.writeString(mapping, "seatunnel.sink.googlebigtable=connector-other\n");
    Map<Path, Integer> before = contents();
    Archive.Result elsewhere = archive.install(home.toString());
    Archive.Result noHome = archive.install(mapping.getParent().toString());

    assertThat(List.of(elsewhere.exitCode(), noHome.exitCode())).containsOnly(1);
    assertThat(elsewhere.output()).contains("maps GoogleBigtable to connector-other");
    assertThat(noHome.output()).contains("is no SeaTunnel home");
    assertThat(contents()).isEqualTo(before);
  }
}
