/**
 * The data. An {@code Account} holds tables, and a {@code StoredTable} is a sorted map behind a read-write lock. Each
 * {@code StoredRow} is kept as the JSON that a query returns, so serving a page is a copy. {@code StorageLimits} refuses
 * what Azure Storage is documented to refuse.
 */
package dev.tablewalk.testkit.internal.store;
