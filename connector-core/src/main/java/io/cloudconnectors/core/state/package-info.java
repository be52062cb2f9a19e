/**
 * The framing of everything that stands in a checkpoint. Each kind of state defines its own fields
 * beside its class.
 */
package io.cloudconnectors.core.state;
