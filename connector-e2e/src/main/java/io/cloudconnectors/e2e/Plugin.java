package io.cloudconnectors.e2e;

import io.cloudconnectors.testkit.AlteringFactory;
import io.cloudconnectors.testkit.GeneratorFactory;
import io.cloudconnectors.testkit.RecorderFactory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A jar for a home's {@code connectors} folder, and the names by which jobs call it. */
public record Plugin(Path jar, List<String> names) {
  public static Plugin testkit() throws IOException {
    return new Plugin(
        Project.jar("connector-testkit"),
        List.of(GeneratorFactory.NAME, RecorderFactory.NAME, AlteringFactory.NAME));
  }

  /** Every connector, and the test kit. */
  public static List<Plugin> all() throws IOException {
    List<Plugin> plugins = new ArrayList<>(List.of(testkit()));
    for (Service service : Service.values()) {
      plugins.add(service.jar());
    }
    return plugins;
  }

  /** Its lines in {@code plugin-mapping.properties}. */
  List<String> mapping() {
    String prefix = jar.getFileName().toString().replaceFirst("-\\d.*", "");
    List<String> lines = new ArrayList<>();
    for (String name : names) {
      lines.add("seatunnel.source." + name + " = " + prefix);
      lines.add("seatunnel.sink." + name + " = " + prefix);
    }
    return lines;
  }
}
