package dev.tablewalk.transfer.internal.csv;

import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Tells from its header and first rows whether a CSV file is an export. Only an export has guarded cells, and only it is known to hold
 * just what a table held.
 *
 * @param isExport it may since have been saved again by another program
 * @param guarded whether a cell that a spreadsheet would run has an apostrophe in front
 */
record CsvOrigin(boolean isExport, boolean guarded) {
    private static final Pattern TIMESTAMP =
            Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d{3,7})?Z");
    private static final int TO_MILLISECONDS = "2024-02-29T13:05:00.000Z".length();
    private static final Pattern NUMBER = Pattern.compile("-\\d[\\d.,E-]*");

    /** Storage Explorer has the same layout. It writes types without Edm, or else keeps the table's order of columns and cuts times to milliseconds. */
    static CsvOrigin of(CsvHeader header, Collection<CsvRecords.Line> firstRows) {
        Integer time = header.system().get("Timestamp");
        List<CsvHeader.Column> columns = header.columns();
        boolean typed = columns.stream().anyMatch(column -> column.typeIndex >= 0);
        List<CsvRecords.Line> rows = time == null
                ? List.of()
                : firstRows.stream()
                        .filter(row -> TIMESTAMP.matcher(row.cell(time).strip()).matches())
                        .toList();
        List<String> names = columns.stream().map(column -> column.name).toList();
        boolean isExport = time != null
                && !rows.isEmpty()
                && (names.stream().sorted().toList().equals(names)
                        || rows.stream().anyMatch(row -> row.cell(time).strip().length() > TO_MILLISECONDS))
                && (!typed
                        || rows.stream().allMatch(row -> columns.stream().allMatch(column -> hasItsType(row, column))));
        return new CsvOrigin(
                isExport,
                isExport && rows.stream().flatMap(row -> row.cells().stream()).noneMatch(CsvOrigin::isUnguarded));
    }

    private static boolean hasItsType(CsvRecords.Line row, CsvHeader.Column column) {
        String type = row.cell(column.typeIndex).strip();
        return column.typeIndex < 0 || (type.isEmpty() ? row.cell(column.index).isBlank() : type.startsWith("Edm."));
    }

    private static boolean isUnguarded(String cell) {
        return !cell.isBlank()
                && !cell.startsWith("'")
                && !FormulaGuard.add(cell).equals(cell)
                && !NUMBER.matcher(cell.strip()).matches();
    }
}
