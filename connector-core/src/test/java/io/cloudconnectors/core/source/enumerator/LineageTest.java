package io.cloudconnectors.core.source.enumerator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.core.source.Split;
import io.cloudconnectors.core.state.StateFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.WithNull;
import org.junit.jupiter.api.Test;

class LineageTest {
  private static final StateFormat<Lineage> FORMAT =
      new StateFormat<>((out, lineage) -> lineage.write(out), Lineage::read);

  private static Split split(String name, String... parents) {
    return Split.of(name, new byte[] {1}).withParents(List.of(parents));
  }

  private static List<String> release(Lineage lineage) {
    return lineage.release(split -> true, true).stream().map(Split::name).toList();
  }

  @Property(seed = "1", tries = 200)
  void everySplitStartsOnceAndAfterItsParentsAcrossRestores(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    List<Split> all = new ArrayList<>(List.of(split("0", "trimmed")));
    for (int i = 1; i < 25; i++) {
      all.add(
          split(
              "" + i,
              random
                  .ints(random.nextInt(3), 0, i)
                  .mapToObj(String::valueOf)
                  .toArray(String[]::new)));
    }
    Lineage lineage = new Lineage();
    List<Split> running = new ArrayList<>();
    Set<String> finished = new HashSet<>(Set.of("trimmed"));
    List<String> started = new ArrayList<>();
    for (int listed = 1;
        finished.size() <= all.size();
        listed = Math.min(all.size(), listed + random.nextInt(3))) {
      List<Split> listing = new ArrayList<>(all.subList(0, listed));
      Collections.shuffle(listing, random);
      lineage.update("t", listing, 0);
      for (Split split : lineage.release(each -> true, true)) {
        assertThat(finished)
            .containsAll(split.parents().isEmpty() ? List.of("trimmed") : split.parents());
        started.add(split.name());
        running.add(split);
      }
      if (!running.isEmpty()) {
        Split done = running.remove(random.nextInt(running.size()));
        lineage.finish(done);
        finished.add(done.name());
      }
      lineage = FORMAT.deserialize(FORMAT.serialize(lineage));
    }
    assertThat(started).hasSameSizeAs(all).doesNotHaveDuplicates();
  }

  @Test
  void aFinishedSplitIsForgottenOnlyWhenItHasBeenUnlistedForDaysAcrossRestores()
      throws IOException {
    Lineage lineage = new Lineage();
    lineage.update("t", List.of(split("a")), 0);
    assertThat(release(lineage)).containsExactly("a");
    lineage.finish(split("a").withTable("t"));

    for (int minute = 0; minute < 48 * 60; minute++) {
      lineage.update("t", List.of(), TimeUnit.MINUTES.toMillis(minute));
    }
    lineage.update("t", List.of(split("a")), TimeUnit.DAYS.toMillis(2));
    assertThat(release(lineage)).isEmpty();

    for (int day = 3; day <= 6; day++) {
      assertThat(lineage.knownNames("t")).containsExactly("a");
      lineage.update("t", List.of(), TimeUnit.DAYS.toMillis(day));
      lineage = FORMAT.deserialize(FORMAT.serialize(lineage.copy()));
    }
    assertThat(lineage.knownNames("t")).isEmpty();
  }

  @Test
  void inABoundedReadRelativesShareAReader() {
    Lineage lineage = new Lineage();
    lineage.plan(
        "t", List.of(split("a"), split("b"), split("alone"), split("merged", "a", "b")), true);
    assertThat(lineage.release(split -> split.owner(2) == 0, false))
        .extracting(Split::name)
        .containsExactly("a", "b", "merged");
  }

  @Property(seed = "2", tries = 200)
  void aSplitSurvivesACheckpointWhole(
      @ForAll byte[] range,
      @ForAll @WithNull byte[] position,
      @ForAll boolean finished,
      @ForAll int slot)
      throws IOException {
    Split split =
        Split.of("name", range)
            .withTable("täble")
            .withParents(List.of("a", "b"))
            .withPosition(position)
            .withFinished(finished)
            .withSuccessors(List.of(split("next", "name")))
            .withSlot(slot);
    assertThat(Split.FORMAT.deserialize(Split.FORMAT.serialize(split))).isEqualTo(split);
  }

  @Test
  void anotherConnectorsStateIsRefused() {
    byte[] javaSerialized = {(byte) 0xac, (byte) 0xed, 0, 5};
    assertThatThrownBy(() -> EnumeratorState.FORMAT.deserialize(javaSerialized))
        .hasMessageContaining("SeaTunnel's own connector");
  }
}
