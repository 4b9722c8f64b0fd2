/**
 * The entry points. A {@link dev.tablewalk.TableService} is an account, and gives each {@link dev.tablewalk.Table}. A table
 * is read with a {@link dev.tablewalk.Query} or a {@link dev.tablewalk.Scan}, and loaded with a {@link dev.tablewalk.BulkWriter}.
 */
package dev.tablewalk;
