/** Answers SQL statements over tables and backups. Start at {@link dev.tablewalk.sql.Sql}. */
package dev.tablewalk.sql;
