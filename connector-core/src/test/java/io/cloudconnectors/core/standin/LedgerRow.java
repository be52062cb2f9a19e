package io.cloudconnectors.core.standin;

import java.io.Serializable;

/** The row of every fault test: a key, a number that grows with each change of it, and ballast. */
public record LedgerRow(String id, long version, String payload) implements Serializable {}
