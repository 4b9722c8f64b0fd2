/**
 * Works on whole tables. {@link dev.tablewalk.transfer.ExportJob} and {@link dev.tablewalk.transfer.ImportJob} move rows to and from
 * files, and {@link dev.tablewalk.transfer.CopyJob} to another table. {@link dev.tablewalk.transfer.UpdateJob} changes rows in place.
 * {@link dev.tablewalk.transfer.BackupJob} makes incremental backups. {@link dev.tablewalk.transfer.SyncJob} makes a table equal to
 * another or to a backup, and {@link dev.tablewalk.transfer.VerifyJob} compares them. These are the jobs of the tablewalk command,
 * and they share its files and checkpoints. Nothing here prints.
 */
package dev.tablewalk.transfer;
