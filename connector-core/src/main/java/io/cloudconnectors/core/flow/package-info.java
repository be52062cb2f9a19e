/**
 * How fast a table is called, and with how many requests at once. Nothing here does I/O, takes a
 * lock or reads a clock, so all of it is tested in simulated time.
 */
package io.cloudconnectors.core.flow;
