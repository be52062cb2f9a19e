/**
 * Threads, time, and objects that the tasks of one JVM share. Nothing here knows of rows or
 * services.
 */
package io.cloudconnectors.core.concurrent;
