package io.cloudconnectors.core.engine;

/** What runs a job. */
public enum Engine {
  ZETA,
  FLINK,
  SPARK;

  public static Engine current() {
    return EngineFeatures.CURRENT.engine();
  }
}
