package io.cloudconnectors.core.standin;

import java.io.Serializable;

/**
 * What a stand-in has seen of the connector since its faults were last set.
 *
 * @param calls data calls: reads and writes
 * @param faulted data calls that met a fault, whole or in part
 * @param mostAtOnce the most data calls that were open at one time
 * @param connections the connections that are open now
 */
public record Traffic(long calls, long faulted, int mostAtOnce, int connections)
    implements Serializable {}
