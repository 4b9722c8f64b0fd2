/**
 * One request, with its retries. {@code TableApi} turns a call into an {@code Operation}, and a {@code RetryLoop} runs one
 * {@code HttpAttempt} after another. Whether to try again is decided without I/O: {@code RetryRules} classifies a failure,
 * and {@code RetryState} counts attempts and time. When it gives up, {@code ExceptionFactory} picks the exception.
 *
 * <p>The requests of a scan, a bulk writer or a long loop share a {@code JobControl}, which gives them one deadline, and a {@code JobPace}.
 * {@code ConnectionGuard} tunes new connections and finds dead ones.
 */
package dev.tablewalk.internal.transport;
