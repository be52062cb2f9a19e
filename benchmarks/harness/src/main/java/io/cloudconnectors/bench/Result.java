package io.cloudconnectors.bench;

/**
 * What one trial measured. Rate and CPU cover the time in which rows moved; the job's time covers
 * the whole process.
 *
 * @param heapMegabytes the most heap in use after a garbage collection
 */
record Result(
    long rows,
    double rowsPerSecond,
    double cpuMicrosPerRow,
    double serverMicrosPerRow,
    double heapMegabytes,
    double jobSeconds,
    Verdict verdict) {}
