package io.cloudconnectors.core.engine;

import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;

/** The jobs that have a sink which stores nothing. Their sources must not mark rows as consumed. */
public final class ReadOnlyJobs {
  private static final ConcurrentMap<String, String> LOCAL = new ConcurrentHashMap<>();

  private ReadOnlyJobs() {}

  /** A sink calls this when it opens, and so before any checkpoint of its job completes. */
  public static void add(String jobId) {
    ConcurrentMap<String, String> jobs = jobs();
    jobs.put(jobId, "");
    ZetaCluster.expireInADay(jobs, jobId);
  }

  public static boolean contains(String jobId) {
    return jobs().containsKey(jobId);
  }

  private static ConcurrentMap<String, String> jobs() {
    ConcurrentMap<String, String> cluster = ZetaCluster.map("cloud-connectors-read-only-jobs");
    return cluster == null ? LOCAL : cluster;
  }
}
