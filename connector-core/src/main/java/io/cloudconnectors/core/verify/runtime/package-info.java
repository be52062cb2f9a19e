/**
 * Compares a task's rows with a table, on the write pipeline. It remembers a verdict for each key,
 * and counts the rows that only the table has.
 */
package io.cloudconnectors.core.verify.runtime;
