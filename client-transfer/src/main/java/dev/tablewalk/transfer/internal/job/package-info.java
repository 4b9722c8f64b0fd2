/**
 * One class for the run of each job. A run keeps its progress in a typed state, such as {@code ExportState}, which
 * {@code JobCheckpoint} stores under the {@code JobIdentity} of its settings. {@code JobContext} holds what all runs share.
 * {@code FileFormats} connects each format with its reader and its writer.
 *
 * <p>Verify, sync, restore and backup are one {@code RowDiff} of two sorted {@code DiffSide}s. They differ in what becomes of a difference.
 */
package dev.tablewalk.transfer.internal.job;
