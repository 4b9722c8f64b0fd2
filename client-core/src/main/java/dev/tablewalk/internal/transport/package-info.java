/**
 * One request, with its retries. {@code TableApi} turns a call into an {@code Operation}, and {@code Transport} runs one
 * {@code HttpAttempt} after another. Whether to try again is decided without I/O: {@code RetryRules} classifies a failure,
 * and {@code RetryState} counts attempts and time. When it gives up, {@code ExceptionFactory} picks the exception.
 */
package dev.tablewalk.internal.transport;
