/** The delete job. */
package dev.tablewalk.transfer.internal.delete;
