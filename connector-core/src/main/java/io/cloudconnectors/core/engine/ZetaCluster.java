package io.cloudconnectors.core.engine;

import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What all members of the Zeta cluster that this JVM belongs to can see. */
public final class ZetaCluster {
  private ZetaCluster() {}

  /** A map that the members share; null on another engine, and in a client. */
  @SuppressWarnings("unchecked")
  public static <K, V> @Nullable ConcurrentMap<K, V> map(String name) {
    try {
      Object members =
          Engine.current() != Engine.ZETA
              ? null
              : Class.forName("com.hazelcast.core.Hazelcast")
                  .getMethod("getAllHazelcastInstances")
                  .invoke(null);
      return (ConcurrentMap<K, V>)
          Internals.invoke(
              Internals.each(members).stream().findFirst().orElse(null), "getMap", name);
    } catch (ReflectiveOperationException e) {
      return null;
    }
  }

  public static void expireInADay(ConcurrentMap<String, String> map, String key) {
    Internals.invoke(map, "setTtl", key, 1L, TimeUnit.DAYS);
  }

  /** A job that stops with a savepoint closes its tasks just as one whose input has ended. */
  public static boolean isTakingSavepoint(String jobId) {
    ConcurrentMap<Object, Object> states = map("engine_runningJobState");
    return states != null && String.valueOf(states.get(Long.valueOf(jobId))).contains("SAVEPOINT");
  }
}
