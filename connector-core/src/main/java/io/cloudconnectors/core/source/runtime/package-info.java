/**
 * The source as SeaTunnel sees it. It plans the tables, and makes the readers and the enumerator.
 */
package io.cloudconnectors.core.source.runtime;
