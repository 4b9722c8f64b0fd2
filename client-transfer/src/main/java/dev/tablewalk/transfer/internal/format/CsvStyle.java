package dev.tablewalk.transfer.internal.format;

/**
 * How CSV is written.
 *
 * @param rawCells whether cells that a spreadsheet would run are left unguarded
 * @param typeColumns whether each property has a second column for its type
 */
public record CsvStyle(boolean rawCells, boolean typeColumns) {
    public static final CsvStyle DEFAULT = new CsvStyle(false, true);
}
