/**
 * What a connector's source implements, or is handed. The subpackages are core's own, but for the
 * factory's base class in {@code runtime}.
 */
package io.cloudconnectors.core.source;
