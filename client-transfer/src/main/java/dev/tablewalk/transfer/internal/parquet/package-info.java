/** Connects imports and exports to the Parquet engine, which is in another library. */
package dev.tablewalk.transfer.internal.parquet;
