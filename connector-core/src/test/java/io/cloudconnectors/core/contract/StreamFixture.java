package io.cloudconnectors.core.contract;

import io.cloudconnectors.core.standin.LedgerRow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A checkpoint that an earlier build took of a stream, and the changes that it had emitted by then.
 * A fixture is never made anew, because users hold such checkpoints.
 */
record StreamFixture(List<LedgerRow> emitted, SourceRun.State state) {
  /** The first line lists the changes, and the others are the state's parts in Base64. */
  static StreamFixture read(Path file) throws IOException {
    List<String> lines = Files.readAllLines(file);
    List<byte[]> parts = lines.stream().skip(1).map(Base64.getDecoder()::decode).toList();
    return new StreamFixture(
        Stream.of(lines.get(0).split(" "))
            .map(change -> change.split("@"))
            .map(change -> new LedgerRow(change[0], Long.parseLong(change[1]), "x"))
            .toList(),
        new SourceRun.State(parts.get(0), parts.subList(1, parts.size())));
  }

  void write(Path file) throws IOException {
    List<String> lines = new ArrayList<>();
    lines.add(
        emitted.stream()
            .map(row -> row.id() + "@" + row.version())
            .collect(Collectors.joining(" ")));
    lines.add(Base64.getEncoder().encodeToString(state.enumerator()));
    state.splits().forEach(split -> lines.add(Base64.getEncoder().encodeToString(split)));
    Files.write(file, lines);
  }
}
