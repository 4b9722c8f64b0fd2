/** Sorts any number of rows through temporary files. */
package dev.tablewalk.transfer.internal.sort;
