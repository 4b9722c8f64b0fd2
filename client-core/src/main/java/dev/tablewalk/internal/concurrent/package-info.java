/**
 * Time, threads and pacing. Every engine takes its clock, its sleeps and its threads from a {@code Platform}, which tests
 * replace with a simulated one. {@code RateLimiter} keeps to a rate that the user set, {@code ThrottleControl} reacts
 * to throttling, and {@code StaleRetry} repeats a read-modify-write that lost a race.
 */
package dev.tablewalk.internal.concurrent;
