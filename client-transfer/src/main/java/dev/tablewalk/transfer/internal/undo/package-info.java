/** Puts back the rows that an undo log lists. */
package dev.tablewalk.transfer.internal.undo;
