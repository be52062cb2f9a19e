/**
 * Fetches the splits of one task, emits their rows and keeps their positions. It also reports
 * finished splits to the enumerator.
 */
package io.cloudconnectors.core.source.reader;
