/**
 * The layout of backups on disk, which docs/stored-formats.md specifies. A {@code BackupFolder} holds one table's backups. Each
 * {@code BackupEntry} is a folder with two data files and a {@code Manifest}, and gets its name only when {@code BackupWriter} has
 * made it whole. {@code ChainReader} merges a full backup and its increments into the rows that the table had.
 */
package dev.tablewalk.transfer.internal.chain;
