/**
 * Reads the dead letters of sinks as rows again. Every connector's source can do so, without a
 * connection to its service.
 */
package io.cloudconnectors.core.source.replay;
