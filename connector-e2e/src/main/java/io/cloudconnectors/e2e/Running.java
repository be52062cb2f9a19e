package io.cloudconnectors.e2e;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lombok.AccessLevel;
import lombok.Getter;
import lombok.RequiredArgsConstructor;

/** A JVM that has been started. */
@RequiredArgsConstructor(access = AccessLevel.PACKAGE)
public final class Running implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(30);

  private final long start = System.nanoTime();
  private final Process process;

  @Getter(AccessLevel.PACKAGE)
  private final Path logFile;

  public boolean isAlive() {
    return process.isAlive();
  }

  public String log() throws IOException {
    return new String(Files.readAllBytes(logFile), StandardCharsets.UTF_8);
  }

  /** Waits until the log holds the pattern, and returns its first group. */
  String awaitLog(String pattern) throws IOException, InterruptedException {
    while (true) {
      boolean ended = process.waitFor(200, TimeUnit.MILLISECONDS);
      Matcher found = Pattern.compile(pattern).matcher(log());
      if (found.find()) {
        return found.group(1);
      }
      if (ended) {
        throw new IllegalStateException("Never logged " + pattern + ". " + finish());
      }
    }
  }

  /** What the JDK's {@code jcmd} says about this JVM. */
  public String diagnose(String command) throws IOException {
    String jcmd = Jdk.CURRENT.tool("jcmd");
    Process call = new ProcessBuilder(List.of(jcmd, "" + process.pid(), command)).start();
    return new String(call.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
  }

  public Outcome finish() throws IOException, InterruptedException {
    return finish(unwatched -> {});
  }

  Outcome finish(Consumer<Process> watcher) throws IOException, InterruptedException {
    while (!process.waitFor(20, TimeUnit.MILLISECONDS)) {
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw new IOException("Still running after " + PATIENCE + "; see " + logFile);
      }
      watcher.accept(process);
    }
    Duration took = Duration.ofNanos(System.nanoTime() - start);
    return new Outcome(process.exitValue(), log(), logFile, took);
  }

  /** As {@code kill -9} does. */
  @Override
  public void close() {
    Jvm.kill(process);
  }
}
