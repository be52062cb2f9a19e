package io.cloudconnectors.e2e;

import io.cloudconnectors.core.standin.StandIn;
import java.io.File;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A stand-in in a process of its own, since the vendors' libraries cannot share a class path. */
final class StandInProcess implements InvocationHandler {
  private final Process process;
  private final Path log;
  private final ObjectOutputStream calls;
  private final ObjectInputStream replies;

  private StandInProcess(Jvm jvm) throws IOException {
    log = jvm.log();
    process = jvm.builder().redirectError(log.toFile()).start();
    calls = new ObjectOutputStream(process.getOutputStream());
    calls.flush();
    replies = new ObjectInputStream(process.getInputStream());
  }

  /** Returns while the service is still starting; the first call waits for it. */
  static StandIn start(Service service, BiConsumer<Service, Jvm> setUp) throws IOException {
    String classPath =
        Project.testClassPath(service.module())
            + File.pathSeparator
            + Project.ROOT.resolve("connector-e2e/target/classes");
    Jvm jvm =
        new Jvm(
            Project.scratch(service.module()),
            List.of("-cp", classPath, StandInHost.class.getName(), service.standInClass()));
    setUp.accept(service, jvm);
    return (StandIn)
        Proxy.newProxyInstance(
            StandIn.class.getClassLoader(),
            new Class<?>[] {StandIn.class},
            new StandInProcess(jvm.flags(Jvm.QUICK_START)));
  }

  @Override
  public synchronized @Nullable Object invoke(Object proxy, Method method, Object[] arguments)
      throws ReflectiveOperationException, InterruptedException {
    if (method.getDeclaringClass() == Object.class) {
      return method.invoke(this, arguments);
    }
    try {
      if (method.getName().equals("close")) {
        stop();
        return null;
      }
      StandInHost.send(calls, method.getName());
      StandInHost.send(calls, method.getParameterTypes());
      for (int i = 0; i < method.getParameterCount(); i++) {
        StandInHost.send(calls, arguments[i]);
      }
      Object reply = replies.readObject();
      if (reply instanceof StandInHost.Failure failure) {
        throw new IllegalStateException(failure.trace());
      }
      return reply;
    } catch (IOException e) {
      throw new IllegalStateException("The stand-in has ended; its log is " + log, e);
    }
  }

  private void stop() throws IOException, InterruptedException {
    try {
      process.getOutputStream().close();
      process.waitFor(10, TimeUnit.SECONDS);
    } finally {
      Jvm.kill(process);
    }
  }
}
