/** Writes and reads Parquet for the transfer library. */
package dev.tablewalk.sql.internal.parquet;
