package io.cloudconnectors.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.e2e.Project;
import io.cloudconnectors.e2e.Service;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.apache.seatunnel.api.table.type.ArrayType;
import org.apache.seatunnel.api.table.type.BasicType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.objectweb.asm.Opcodes;
import org.slf4j.Logger;

/** What lets the jars share a class loader with any other, on any supported SeaTunnel and Java. */
class PluginJarTest {
  private static final String SERVICES = "META-INF/services/";
  private static final String FACTORIES =
      SERVICES + "org.apache.seatunnel.api.table.factory.Factory";

  /** Each file's content, by its name. */
  private static Map<String, byte[]> read(Service service) throws IOException {
    Map<String, byte[]> files = new TreeMap<>();
    try (JarFile jar = new JarFile(service.jar().jar().toFile())) {
      for (JarEntry entry : jar.stream().filter(each -> !each.isDirectory()).toList()) {
        files.put(entry.getName(), jar.getInputStream(entry).readAllBytes());
      }
    }
    return files;
  }

  /** Such as "io.cloudconnectors.dynamodb.". */
  private static String prefix(Service service) {
    return service.standInClass().replaceFirst("standin\\..*", "");
  }

  @ParameterizedTest
  @EnumSource
  void everyClassIsJava8BytecodeUnderTheJarsOwnPrefix(Service service) throws IOException {
    Map<String, byte[]> files = read(service);
    assertThat(files.keySet())
        .filteredOn(name -> name.endsWith(".class"))
        .hasSizeGreaterThan(100)
        .allSatisfy(name -> {
          assertThat(name.replace('/', '.')).startsWith(prefix(service));
          assertThat((int) ByteBuffer.wrap(files.get(name)).getShort(6))
              .as(name)
              .isLessThanOrEqualTo(Opcodes.V1_8);
        });
  }

  @ParameterizedTest
  @EnumSource
  void serviceFilesAreRelocatedWithTheirClasses(Service service) throws IOException {
    Map<String, byte[]> files = read(service);
    assertThat(files).containsKey(FACTORIES);
    files.keySet().stream()
        .filter(name -> name.startsWith(SERVICES))
        .forEach(name -> {
          if (!name.equals(FACTORIES)) {
            assertThat(name).startsWith(SERVICES + prefix(service));
          }
          assertThat(
                  new String(files.get(name), UTF_8)
                      .lines()
                      .map(line -> line.replaceFirst("#.*", "").strip())
                      .filter(line -> !line.isEmpty()))
              .as(name)
              .allMatch(provider -> files.containsKey(provider.replace('.', '/') + ".class"));
        });
  }

  @Test
  void aCallThatAnOldSeaTunnelLacksIsFound() throws IOException {
    Function<ArrayType<?, ?>, Object> changedSince = array -> array.getElementType();
    Linkage linkage =
        new Linkage(
            Map.of(
                "Test.class",
                getClass().getResourceAsStream("PluginJarTest.class").readAllBytes()));
    Path old =
        Project.list(
                Project.ROOT.resolve("connector-e2e/target/engines/zeta-2.3.4/starter"), "*.jar")
            .get(0);
    try (URLClassLoader loader = new URLClassLoader(new URL[] {old.toUri().toURL()}, null)) {
      assertThat(changedSince.apply(ArrayType.INT_ARRAY_TYPE)).isEqualTo(BasicType.INT_TYPE);
      assertThat(linkage.faults(loader))
          .anyMatch(fault -> fault.startsWith("missing") && fault.contains("getElementType"));
    }
  }

  @ParameterizedTest
  @EnumSource
  void everyReferenceIntoSeaTunnelResolvesOnEveryEngine(Service service) throws Exception {
    Linkage linkage = new Linkage(read(service));
    List<Path> starters = new ArrayList<>();
    for (Path engine : Project.list(Project.ROOT.resolve("connector-e2e/target/engines"), "*")) {
      starters.addAll(Project.list(engine.resolve("starter"), "seatunnel-*starter*.jar"));
    }
    assertThat(starters).hasSizeGreaterThanOrEqualTo(3);
    URL logging = Logger.class.getProtectionDomain().getCodeSource().getLocation();
    for (Path starter : starters) {
      URL[] classPath = {starter.toUri().toURL(), service.jar().jar().toUri().toURL(), logging};
      try (URLClassLoader loader =
          new URLClassLoader(classPath, ClassLoader.getPlatformClassLoader())) {
        assertThat(linkage.faults(loader)).as(starter.getFileName().toString()).isEmpty();
      }
    }
  }
}
