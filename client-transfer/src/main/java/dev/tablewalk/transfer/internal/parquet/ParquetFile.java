package dev.tablewalk.transfer.internal.parquet;

import dev.tablewalk.model.EdmType;
import dev.tablewalk.spi.Limits;
import dev.tablewalk.spi.Texts;
import dev.tablewalk.transfer.internal.cells.CellParser;
import dev.tablewalk.transfer.internal.cells.CellSettings;
import dev.tablewalk.transfer.internal.format.RowFile;
import dev.tablewalk.transfer.internal.format.RowSource;
import dev.tablewalk.transfer.internal.io.Bookkeeping;
import dev.tablewalk.transfer.internal.io.ColumnNames;
import dev.tablewalk.transfer.internal.io.Display;
import dev.tablewalk.transfer.internal.io.FileRecord;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Notices;
import dev.tablewalk.transfer.internal.io.ParsedRow;
import dev.tablewalk.transfer.internal.io.Reason;
import dev.tablewalk.transfer.spi.ParquetEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** A Parquet file's rows, as columns. */
final class ParquetFile implements RowFile {
    private final Path path;
    private final String name;
    private final FileTime modified;
    private final ParquetEngine.Reader reader;
    private long number;

    ParquetFile(Path path, String name) throws IOException {
        this.path = path;
        this.name = name;
        modified = Files.getLastModifiedTime(path);
        try {
            reader = ParquetFormat.engine().reader(path);
        } catch (IOException e) {
            throw damaged(e);
        }
    }

    private JobProblem damaged(IOException e) {
        return new JobProblem(
                Reason.BAD_FILE,
                name + " cannot be read to its end; is it damaged or unfinished? " + e.getMessage(),
                e);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public long checksum() throws IOException {
        return FileUtils.checksumCRC32(path.toFile());
    }

    @Override
    public RowSource records(CellSettings cells, ColumnNames names, boolean inColumns, Notices notices) {
        checkColumns(names, notices);
        reader.rewind();
        number = 0;
        CellParser parser = new CellParser(cells, false, notices);
        return new RowSource() {
            @Override
            public @Nullable FileRecord next() {
                try {
                    return reader.next() ? record(cells, names, parser) : null;
                } catch (IOException e) {
                    throw damaged(e);
                }
            }

            @Override
            public boolean needsSurvey() {
                return false;
            }
        };
    }

    private void checkColumns(ColumnNames names, Notices notices) {
        for (String needed : names.forKeys()) {
            if (!reader.columns().contains(needed)) {
                throw new JobProblem(
                        Reason.NO_KEYS,
                        name + " has no column " + Display.quote(needed) + ", only "
                                + Texts.printable(String.join(", ", reader.columns()), 300));
            }
        }
        if (reader.isExport()) return;
        for (String column : reader.columns()) {
            if (names.ignored().contains(column)) continue;
            String type = reader.columnsAsText().get(column);
            if (type != null) {
                notices.tell(
                        Reason.TYPE_NOT_NAMED,
                        "the column " + column + " is imported as a String, since no other type holds every " + type);
            }
            if (names.renames().containsKey(column)) continue;
            if (column.equals("Timestamp")) new Bookkeeping(notices).ignored(column, "Timestamp");
            if (!Limits.SYSTEM_PROPERTIES.contains(column)) ColumnNames.requireLegal(column);
        }
    }

    private FileRecord record(CellSettings cells, ColumnNames names, CellParser parser) throws IOException {
        Map<String, Object> values = new LinkedHashMap<>();
        ParsedRow.Bad bad = null;
        number++;
        for (int i = 0; i < reader.columns().size(); i++) {
            String column = reader.columns().get(i);
            try {
                Object value =
                        names.ignored().contains(column) && !names.forKeys().contains(column) ? "" : reader.value(i);
                if (value instanceof LocalDateTime time) {
                    value = parser.parse(EdmType.DATE_TIME, DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time));
                }
                if (value instanceof String text && !reader.isExport()) {
                    value = cells.isNull(text) && !Limits.SYSTEM_PROPERTIES.contains(column)
                            ? null
                            : new FileRecord.Untyped(text);
                }
                if (value != null) values.put(column, value);
            } catch (IllegalArgumentException e) {
                bad = new ParsedRow.Bad(number, column, JobProblem.ofRow(e), "");
            }
        }
        if (bad != null) return new ParsedRow.Bad(number, bad.column(), bad.problem(), describe(values));
        return new FileRecord.Columns(
                number, number, values, () -> describe(values), !reader.isExport(), FileRecord.Doubt.NONE);
    }

    /** The file has no text of its own for the rejects. */
    private static String describe(Map<String, Object> values) {
        return values.entrySet().stream()
                .map(value -> value.getKey() + "=" + Display.value(FileRecord.Untyped.unwrap(value.getValue())))
                .collect(Collectors.joining(", "));
    }

    @Override
    public double fractionRead() {
        return (double) number / Math.max(1, reader.rows());
    }

    @Override
    public void requireUnchanged() throws IOException {
        if (Files.exists(path) && !Files.getLastModifiedTime(path).equals(modified)) {
            throw new JobProblem(
                    Reason.BAD_FILE, name + " changed while it was being read; is another program still writing it?");
        }
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }
}
