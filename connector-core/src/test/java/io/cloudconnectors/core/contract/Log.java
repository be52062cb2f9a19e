package io.cloudconnectors.core.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** What the connectors log while some work runs. */
public final class Log {
  private Log() {}

  public static synchronized String of(ThrowingCallable work) {
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    PrintStream before = System.err;
    System.setErr(new PrintStream(log, true, UTF_8));
    try {
      assertThatCode(work).doesNotThrowAnyException();
    } finally {
      System.setErr(before);
    }
    return log.toString(UTF_8);
  }
}
