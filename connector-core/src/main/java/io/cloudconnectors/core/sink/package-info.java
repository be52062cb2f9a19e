/**
 * What a connector's sink implements, or is handed. The subpackages are core's own, but for the
 * factory's base class in {@code runtime}.
 */
package io.cloudconnectors.core.sink;
