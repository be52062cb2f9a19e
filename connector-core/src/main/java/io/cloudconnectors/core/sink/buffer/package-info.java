/**
 * Holds entries until they are stored: key order, batching, retries, the memory budget and the
 * threads. It knows nothing of SeaTunnel's interfaces.
 */
package io.cloudconnectors.core.sink.buffer;
