/**
 * Writing many rows. {@code BulkDispatcher} takes writes from any thread and starts batches on a pool. {@code WriteBuffer}
 * sorts the waiting writes into batches and keeps each row's order. {@code BatchSender} sends one batch and takes bad rows
 * out of it, and {@code FailureLog} reports those. Every write that was taken ends as applied or as reported.
 *
 * <p>{@code BulkRewrite} serves {@code updateAll} and {@code deleteAll}. Its {@code RewriteSource} works out conditional writes from
 * the rows of a scan, and {@code ConflictResolver} has them worked out again when a row has changed meanwhile.
 */
package dev.tablewalk.internal.bulk;
