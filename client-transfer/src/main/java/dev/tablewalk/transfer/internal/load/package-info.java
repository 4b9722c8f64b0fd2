/** The import job. */
package dev.tablewalk.transfer.internal.load;
