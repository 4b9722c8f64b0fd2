/**
 * Bulk writing. {@code WriteBuffer} sorts writes into batches, {@code BulkDispatcher} hands those to the write engine as they fall
 * due, and {@code FailureLog} accounts for the writes that fail.
 */
package dev.tablewalk.internal.bulk;
