/**
 * One class for the run of each job. A run keeps its progress in a typed state, such as {@code ExportState}, which
 * {@code JobCheckpoint} stores under the {@code JobIdentity} of its settings. {@code JobContext} holds what all runs share.
 * {@code FileFormats} connects each format with its reader and its writer.
 */
package dev.tablewalk.transfer.internal.job;
