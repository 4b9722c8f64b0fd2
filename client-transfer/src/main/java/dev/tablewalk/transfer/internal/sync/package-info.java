/** The sync job, which also restores backups. */
package dev.tablewalk.transfer.internal.sync;
