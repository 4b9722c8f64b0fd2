/**
 * One class for the run of each job. A run keeps its progress in a typed state, such as {@code ExportState}, which
 * {@code JobCheckpoint} stores under the {@code JobIdentity} of its settings. {@code JobContext} holds what all runs share.
 * {@code FileFormats} is the one place that knows which formats there are.
 */
package dev.tablewalk.transfer.internal.job;
