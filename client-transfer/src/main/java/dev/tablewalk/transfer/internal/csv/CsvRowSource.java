package dev.tablewalk.transfer.internal.csv;

import dev.tablewalk.model.EdmType;
import dev.tablewalk.transfer.internal.cells.BinaryCells;
import dev.tablewalk.transfer.internal.cells.CellParser;
import dev.tablewalk.transfer.internal.cells.CellSettings;
import dev.tablewalk.transfer.internal.cells.LostValues;
import dev.tablewalk.transfer.internal.format.RowSource;
import dev.tablewalk.transfer.internal.io.Bookkeeping;
import dev.tablewalk.transfer.internal.io.ColumnNames;
import dev.tablewalk.transfer.internal.io.Display;
import dev.tablewalk.transfer.internal.io.FileRecord;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Notices;
import dev.tablewalk.transfer.internal.io.ParsedRow;
import dev.tablewalk.transfer.internal.io.Reason;
import dev.tablewalk.transfer.internal.io.TextFile;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Storage Explorer's CSV, and any other that has a header. */
public final class CsvRowSource implements RowSource {
    private static final int LOOK_AHEAD = 20;

    private final CsvRecords records;
    private final CellSettings options;
    private final ColumnNames names;
    private final Notices notices;
    private final CsvOrigin origin;
    private final CellParser parser;
    private final Bookkeeping bookkeeping;
    private final List<String> header;
    private final List<CsvHeader.Column> columns;
    private final Map<String, Integer> system;
    private final Deque<CsvRecords.Line> ahead = new ArrayDeque<>();
    /** Version 1.40 names all types on the first row alone, so there a type beside an empty cell is no empty string. */
    private boolean typesOnlyAnnounced;
    /** The column being read, for a reject. */
    private String currentColumn = "";

    public CsvRowSource(TextFile file, CellSettings options, ColumnNames names, Notices notices) throws IOException {
        this.options = options;
        this.names = names;
        this.notices = notices;
        records = new CsvRecords(file, names.forKeys(), options.backslashEscapes());
        parser = new CellParser(options, hasSemicolons(), notices);
        bookkeeping = new Bookkeeping(notices);
        header = Optional.ofNullable(records.next()).map(CsvRecords.Line::cells).orElse(List.of());
        if (records.linesAboveHeader > 0) {
            notices.tell(
                    Reason.INPUT_IGNORED,
                    "the header is on line " + (records.linesAboveHeader + 1) + "; what is above it is ignored");
        }
        CsvHeader meaning;
        try {
            meaning = new CsvHeader(
                    header.stream()
                            .map(title -> options.rawCells() ? title : FormulaGuard.remove(title))
                            .toList(),
                    options,
                    names,
                    notices);
            columns = meaning.columns();
            system = meaning.system();
        } catch (IllegalArgumentException e) {
            throw new JobProblem(
                    e instanceof JobProblem problem ? problem.reason() : Reason.BAD_FILE,
                    file.name() + ", header: " + e.getMessage(),
                    e);
        }
        while (ahead.size() < LOOK_AHEAD) {
            CsvRecords.Line record = records.next();
            if (record == null) break;
            ahead.add(record);
        }
        if (!ahead.isEmpty() && isRule(ahead.element())) ignore(ahead.remove(), "a rule under the header");
        origin = CsvOrigin.of(meaning, ahead);
        for (CsvRecords.Line record : ahead) {
            // Text such as 1,2 says nothing about how the file writes its numbers.
            columns.stream()
                    .filter(column ->
                            !CellParser.findType(record.cell(column.typeIndex)).equals(Optional.of(EdmType.STRING)))
                    .forEach(column -> parser.preview(record.cell(column.index)));
        }
        typesOnlyAnnounced = ahead.stream()
                .skip(1)
                .anyMatch(record -> columns.stream()
                        .anyMatch(column -> column.typeIndex >= 0
                                && !record.cell(column.index).isEmpty()
                                && record.cell(column.typeIndex).isBlank()));
    }

    /** Where cells are parted by semicolons, a point may well group thousands. */
    @Override
    public boolean hasSemicolons() {
        return records.delimiter == ';';
    }

    @Override
    public boolean needsSurvey() {
        return options.binaryFormat() == null
                && columns.stream()
                        .anyMatch(column -> column.typeIndex >= 0 ? !origin.isExport() : column.type == EdmType.BINARY);
    }

    @Override
    public @Nullable FileRecord next() {
        CsvRecords.Line record;
        do {
            record = ahead.isEmpty() ? records.next() : ahead.remove();
        } while (record != null && (record.cells().equals(header) || isRowCount(record)));
        if (record == null) return null;
        try {
            return columnsOf(record);
        } catch (IllegalArgumentException e) {
            return new ParsedRow.Bad(record.line(), currentColumn, JobProblem.ofRow(e), CsvLayout.join(record.cells()));
        } finally {
            typesOnlyAnnounced = false;
        }
    }

    /** sqlcmd underlines each name with as many dashes as it has letters. */
    private boolean isRule(CsvRecords.Line record) {
        return record.cells().stream()
                .map(String::strip)
                .toList()
                .equals(header.stream()
                        .map(name -> "-".repeat(name.strip().length()))
                        .toList());
    }

    /** sqlcmd and psql end with one. In a file of one column, it could be a value. */
    private boolean isRowCount(CsvRecords.Line record) {
        boolean count = header.size() > 1
                && record.cells().size() == 1
                && record.cell(0).matches("\\(\\d+ rows?( affected)?\\)");
        if (count) ignore(record, "a count of rows");
        return count;
    }

    private void ignore(CsvRecords.Line record, String what) {
        notices.tell(Reason.INPUT_IGNORED, "line " + record.line() + " is " + what + ", and is ignored");
    }

    private FileRecord.Columns columnsOf(CsvRecords.Line record) {
        currentColumn = "";
        try {
            checkShape(record.cells());
        } catch (IllegalArgumentException e) {
            if (record.cells().stream()
                    .anyMatch(cell -> CellParser.findType(cell).isPresent())) {
                columns.forEach(column -> column.typeInDoubt = column.typeIndex >= 0);
            }
            throw e;
        }
        // Before anything else can fail, since later rows may depend on these.
        String badType = null;
        for (CsvHeader.Column column : columns) {
            String type = record.cell(column.typeIndex);
            if (type.isBlank()) continue;
            Optional<EdmType> known = CellParser.findType(type);
            column.typeInDoubt = known.isEmpty();
            if (known.isPresent()) {
                column.type = known.get();
            } else {
                currentColumn = column.name + CsvLayout.TYPE;
                badType = type;
            }
        }
        if (badType != null) throw CellParser.unknownType(badType);
        if (isAnnotation(record)) {
            throw new IllegalArgumentException(
                    "it has no RowKey, type or Timestamp, so it looks like a line of totals or units; give it one if it is a row");
        }
        Map<String, Object> values = new LinkedHashMap<>();
        system.forEach((name, index) -> values.put(name, text(record.cell(index))));
        // An export that no spreadsheet has saved holds just what its table held, however that looks.
        boolean faithful = origin.isExport() && records.isAsExported;
        for (String key : faithful ? List.<String>of() : names.forKeys()) {
            currentColumn = key;
            if (system.containsKey(key) && !options.types().containsKey(key)) {
                LostValues.requireWholeKey(systemCell(record, key));
            }
        }
        boolean typedByFile = true;
        for (CsvHeader.Column column : columns) {
            currentColumn = column.name;
            String cell = text(record.cell(column.index));
            boolean canBeEmpty = column.type == EdmType.STRING || column.type == EdmType.BINARY;
            if (cell.isEmpty()
                    && (!canBeEmpty
                            || typesOnlyAnnounced
                            || record.cell(column.typeIndex).isBlank())) {
                continue;
            }
            if (options.isNull(cell) || (column.mayBeBookkeeping && bookkeeping.drops(column.name, cell))) continue;
            typedByFile &= column.typeIndex >= 0;
            if (column.typeInDoubt) {
                throw new IllegalArgumentException("its type would come from an earlier row that was rejected");
            }
            if (!faithful && column.type != EdmType.STRING) LostValues.requireValue(cell);
            if (column.type == null) {
                if (!faithful && names.forKeys().contains(column.name)) LostValues.requireWholeKey(cell);
                values.put(column.name, new FileRecord.Untyped(cell));
            } else if (column.type == EdmType.BINARY && options.binaryFormat() == null) {
                values.put(
                        column.name,
                        origin.isExport() && column.typeIndex >= 0
                                ? BinaryCells.parse(cell.strip(), CellSettings.BinaryFormat.BASE64)
                                : new FileRecord.BinaryText(cell, column.typeIndex >= 0));
            } else if (canBeEmpty || !cell.isBlank()) {
                values.put(column.name, parser.parse(column.type, cell));
            }
        }
        return new FileRecord.Columns(
                record.line(),
                record.line(),
                values,
                () -> CsvLayout.join(record.cells()),
                !typedByFile,
                FileRecord.Doubt.NONE);
    }

    /** Empty keys are legal, so only a line that has nothing of a real row about it is doubted. */
    private boolean isAnnotation(CsvRecords.Line record) {
        return system.containsKey("PartitionKey")
                && system.containsKey("RowKey")
                && systemCell(record, "RowKey").isEmpty()
                && systemCell(record, "Timestamp").isBlank()
                && systemCell(record, "PartitionKey").matches("(?iu)\\s*((grand |sub)?totals?|sum|summe|合計)?:?\\s*")
                && columns.stream()
                        .allMatch(column -> record.cell(column.typeIndex).isBlank());
    }

    private String systemCell(CsvRecords.Line record, String name) {
        return record.cell(system.getOrDefault(name, -1));
    }

    private void checkShape(List<String> cells) {
        for (int i = 0; i < Math.max(cells.size(), header.size()); i++) {
            boolean named = i < header.size() && !header.get(i).isBlank();
            if (named && i >= cells.size() && !options.shortRows()) {
                throw new JobProblem(
                        misshapen(cells, Reason.SHORT_ROW),
                        "the row has " + cells.size() + " cells, but the header has " + header.size());
            }
            if (!named
                    && i < cells.size()
                    && !cells.get(i).isBlank()
                    && !(i < header.size() && names.ignored().contains(""))) {
                throw new JobProblem(
                        misshapen(cells, i < header.size() ? Reason.UNNAMED_COLUMN : Reason.BAD_ROW),
                        "cell " + (i + 1) + " has a value but no name in the header; does a value need quotes?");
            }
        }
    }

    private Reason misshapen(List<String> cells, Reason usually) {
        return records.mayHaveEscapes() && cells.stream().anyMatch(cell -> cell.endsWith("\\") || cell.contains("\\\""))
                ? Reason.BACKSLASH_ESCAPES
                : usually;
    }

    private String text(String cell) {
        String bare = options.rawCells() ? cell : FormulaGuard.remove(cell);
        if (bare.length() == cell.length() || options.guardedCells() || origin.guarded()) return bare;
        notices.tell(
                Reason.APOSTROPHE_KEPT,
                "",
                () -> "the file is no export, so " + Display.quote(cell) + " keeps its apostrophe");
        return cell;
    }
}
