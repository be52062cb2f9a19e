package io.cloudconnectors.dist;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.cloudconnectors.e2e.Project;
import io.cloudconnectors.e2e.Service;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds the code to the layers that docs/architecture.md draws. */
class ArchitectureTest {
  private static final String CORE = "io.cloudconnectors.core.";

  /** A package of core may use only those of the layers before its own. */
  private static final List<List<String>> LAYERS =
      List.of(
          List.of("concurrent", "engine"),
          List.of("failure", "flow"),
          List.of("value", "state"),
          List.of("option", "proto"),
          List.of("report"),
          List.of("sink", "source"),
          List.of("sink.buffer", "source.reader", "source.replay", "verify"),
          List.of("source.enumerator", "verify.runtime"),
          List.of("sink.runtime", "source.runtime"),
          List.of("catalog"));

  private static final Set<String> SEAMS =
      Set.of("sink", "source", "verify", "option", "value", "failure", "proto", "concurrent");
  private static final Set<String> FACTORIES =
      Set.of("PipelineSinkFactory", "PipelineSourceFactory", "PipelineCatalogFactory");

  private static JavaClasses classesOf(String module) {
    return new ClassFileImporter()
        .importPath(Project.ROOT.resolve(module).resolve("target/classes"));
  }

  private static DescribedPredicate<JavaClass> inCoreButNotIn(Collection<String> packages) {
    return DescribedPredicate.describe(
        "are in core, but not in " + packages,
        type ->
            type.getName().startsWith(CORE)
                && packages.stream().noneMatch(name -> type.getPackageName().equals(CORE + name)));
  }

  @Test
  void coresImportsRunOneWay() {
    JavaClasses core = classesOf("connector-core");
    List<String> below = new ArrayList<>();
    for (List<String> layer : LAYERS) {
      for (String name : layer) {
        List<String> allowed = Stream.concat(below.stream(), Stream.of(name)).toList();
        noClasses()
            .that()
            .resideInAPackage(CORE + name)
            .should()
            .dependOnClassesThat(inCoreButNotIn(allowed))
            .check(core);
      }
      below.addAll(layer);
    }
    assertThat(core).noneMatch(inCoreButNotIn(below));
  }

  @Test
  void theTwoPipelinesDoNotKnowEachOther() {
    slices()
        .matching(CORE + "(sink|source)..")
        .should()
        .notDependOnEachOther()
        .check(classesOf("connector-core"));
  }

  @Test
  void flowControlReadsNoClock() {
    noClasses()
        .that()
        .resideInAPackage(CORE + "flow")
        .should()
        .callMethod(System.class, "nanoTime")
        .orShould()
        .callMethod(CORE + "concurrent.Ticker", "now")
        .check(classesOf("connector-core"));
  }

  @ParameterizedTest
  @EnumSource
  void aConnectorUsesOnlyCoresSeamsAndHasNoCircles(Service service) {
    JavaClasses connector = classesOf(service.module());
    DescribedPredicate<JavaClass> factory =
        DescribedPredicate.describe(
            "a factory's base class", type -> FACTORIES.contains(type.getSimpleName()));

    noClasses()
        .should()
        .dependOnClassesThat(inCoreButNotIn(SEAMS).and(DescribedPredicate.not(factory)))
        .check(connector);
    slices().matching("io.cloudconnectors.(**)").should().beFreeOfCycles().check(connector);
  }
}
