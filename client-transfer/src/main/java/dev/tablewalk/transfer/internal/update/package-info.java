/** The update job. */
package dev.tablewalk.transfer.internal.update;
