/** Typed values from text, as people, spreadsheets and databases spell them. */
package dev.tablewalk.transfer.internal.cells;
