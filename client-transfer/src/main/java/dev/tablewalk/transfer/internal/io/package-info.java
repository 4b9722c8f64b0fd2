/**
 * Files, whatever their format. {@code TextFile} checks a user's file from end to end before any of it is used, and a
 * format's {@code RowSource} turns it into {@code FileRecord}s. {@code PartialFile} writes a file that can be cut back to a
 * checkpoint. Whatever is wrong with the content is a {@code JobProblem}, which has a reason and names no setting or flag.
 */
package dev.tablewalk.transfer.internal.io;
