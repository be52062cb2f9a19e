/**
 * Reads and writes protobuf's wire format without message objects. The connectors use it for the
 * calls that carry rows.
 */
package io.cloudconnectors.core.proto;
