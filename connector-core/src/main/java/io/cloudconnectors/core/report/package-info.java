/**
 * What a task tells its operator: metrics, progress lines and dead letters. Sources and sinks share
 * all three.
 */
package io.cloudconnectors.core.report;
