/**
 * Storage Explorer's CSV. On reading, {@code CsvRecords} finds the header and the delimiter, {@code CsvHeader} gives columns their meaning, {@code CsvRowSource} reads the rows, and {@code CellParser} types each cell. On writing, {@code CsvLayout} spells the cells. A header needs
 * every column's name, so rows are first kept as {@code StagedCsvRows} and put in order at the end.
 */
package dev.tablewalk.transfer.internal.csv;
