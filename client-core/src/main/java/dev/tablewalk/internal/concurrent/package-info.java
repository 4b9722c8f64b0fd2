/**
 * Time and threads. Every engine takes its clock, its sleeps and its threads from a {@code Platform}, which tests
 * replace with a simulated one. {@code RateLimiter} keeps to a rate that the user set,
 * and {@code StaleRetry} repeats a read-modify-write that lost a race.
 */
package dev.tablewalk.internal.concurrent;
