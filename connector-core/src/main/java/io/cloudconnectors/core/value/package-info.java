/**
 * The types of fields, and the exact text and JSON forms of their values. What is particular to one
 * service is in that connector's codec.
 */
package io.cloudconnectors.core.value;
