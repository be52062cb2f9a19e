/**
 * The sink as SeaTunnel sees it: the factory, the save modes, and the writer with its state. The
 * engines' quirks are handled here.
 */
package io.cloudconnectors.core.sink.runtime;
