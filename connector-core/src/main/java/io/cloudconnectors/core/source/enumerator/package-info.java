/**
 * Decides which splits a job has, and when each may start. Its state holds their lineage, and what
 * each table must remember of its first plan.
 */
package io.cloudconnectors.core.source.enumerator;
