/**
 * Updates and deletes the rows that a scan finds. {@code RewriteRun} joins the scan to a bulk writer. {@code SlipGate} holds the
 * first write back until the job's arguments are known to be sound, and {@code WriteJournal} lets a resumed job change each row once.
 */
package dev.tablewalk.internal.rewrite;
