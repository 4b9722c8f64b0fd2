/**
 * Reading in order. A {@code QuerySpec} holds everything that a query was told, and its {@code Selection} says which rows
 * and columns. Opening it gives a {@code QueryRun}, which maps rows, counts them toward the limit and makes cursors.
 *
 * <p>The run takes its rows from a {@code RowSource}: one stream of pages, or several partitions merged. Whoever follows
 * continuation tokens, here or in a scan, does so through a {@code Pager}. A {@code PageSizer} keeps each page
 * within its share of the memory.
 */
package dev.tablewalk.internal.query;
