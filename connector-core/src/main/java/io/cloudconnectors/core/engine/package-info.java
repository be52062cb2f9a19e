/**
 * Each way in which SeaTunnel's engines and versions differ for us. Every capability is probed by
 * itself, and none is derived from a version.
 */
package io.cloudconnectors.core.engine;
