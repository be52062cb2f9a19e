/**
 * What a connector implements so that a job can compare its rows with a table. That is a look-up by
 * key, and a scan of the keys.
 */
package io.cloudconnectors.core.verify;
