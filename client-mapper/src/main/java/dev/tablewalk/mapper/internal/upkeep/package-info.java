/** The jobs behind {@code Indexes}. {@code UpkeepRun} scans, an audit compares rows with their entries, and {@code BuildLog} keeps the records. */
package dev.tablewalk.mapper.internal.upkeep;
