/** The backup job. */
package dev.tablewalk.transfer.internal.backup;
