/**
 * What can go wrong, and for how long it is tried again. A connector says what kind a failure is;
 * the retries, the deadline and the wording are decided here.
 */
package io.cloudconnectors.core.failure;
