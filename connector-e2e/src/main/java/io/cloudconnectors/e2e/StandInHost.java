package io.cloudconnectors.e2e;

import io.cloudconnectors.core.standin.StandIn;
import java.io.EOFException;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.PrintWriter;
import java.io.Serializable;
import java.io.StringWriter;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The process of one stand-in. It serves calls from standard input, and so ends when its parent
 * does, however that comes about.
 */
final class StandInHost {
  /** An exception as text, since the parent lacks the vendor's classes. */
  record Failure(String trace) implements Serializable {}

  private StandInHost() {}

  public static void main(String[] args) throws IOException, ReflectiveOperationException {
    ObjectOutputStream replies = new ObjectOutputStream(System.out);
    replies.flush();
    System.setOut(System.err);
    Thread.currentThread()
        .setUncaughtExceptionHandler((thread, e) -> {
          System.err.println(trace(e));
          System.exit(1);
        });
    Class<? extends StandIn> type = Class.forName(args[0]).asSubclass(StandIn.class);
    try (StandIn standIn = type.getConstructor().newInstance()) {
      ObjectInputStream calls = new ObjectInputStream(System.in);
      while (true) {
        send(replies, answer(standIn, calls));
      }
    } catch (EOFException parentIsDone) {
      System.exit(0);
    }
  }

  private static @Nullable Object answer(StandIn standIn, ObjectInputStream calls)
      throws IOException, ReflectiveOperationException {
    String name = (String) calls.readObject();
    Class<?>[] types = (Class<?>[]) calls.readObject();
    Object[] arguments = new Object[types.length];
    for (int i = 0; i < arguments.length; i++) {
      arguments[i] = calls.readObject();
    }
    try {
      return StandIn.class.getMethod(name, types).invoke(standIn, arguments);
    } catch (InvocationTargetException e) {
      return new Failure(trace(e.getTargetException()));
    }
  }

  static void send(ObjectOutputStream out, @Nullable Object value) throws IOException {
    // A list may be a view, which cannot be serialized.
    out.writeObject(value instanceof List<?> list ? new ArrayList<>(list) : value);
    out.reset();
    out.flush();
  }

  private static String trace(Throwable e) {
    StringWriter trace = new StringWriter();
    e.printStackTrace(new PrintWriter(trace));
    return trace.toString();
  }
}
