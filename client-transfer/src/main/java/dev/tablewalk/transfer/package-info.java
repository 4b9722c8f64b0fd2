/**
 * Moves whole tables: {@link dev.tablewalk.transfer.ExportJob} to a file, {@link dev.tablewalk.transfer.ImportJob} from one,
 * and {@link dev.tablewalk.transfer.CopyJob} to another table. {@link dev.tablewalk.transfer.VerifyJob} compares the results.
 * These are the jobs of the tablewalk command, and they share its files and checkpoints. Nothing here prints.
 */
package dev.tablewalk.transfer;
