/**
 * Writing many rows. {@code BulkDispatcher} takes writes from any thread and starts batches on a pool. {@code WriteBuffer}
 * sorts the waiting writes into batches and keeps each row's order. {@code BatchSender} sends one batch and takes bad rows
 * out of it, and {@code FailureLog} reports those. Every write that was taken ends as applied or as reported.
 */
package dev.tablewalk.internal.bulk;
