/**
 * Declares a plugin's options, and reads them from a job as people type them. The options
 * themselves are declared where they are used.
 */
package io.cloudconnectors.core.option;
