package dev.tablewalk.transfer.internal.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tablewalk.EntityJson;
import dev.tablewalk.model.Entity;
import dev.tablewalk.transfer.FileFormat;
import dev.tablewalk.transfer.TransferReason;
import dev.tablewalk.transfer.internal.csv.CellSettings;
import dev.tablewalk.transfer.internal.csv.CsvRowReader;
import dev.tablewalk.transfer.internal.csv.CsvStyle;
import dev.tablewalk.transfer.internal.csv.StagedCsvRows;
import dev.tablewalk.transfer.internal.io.ColumnNames;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Notices;
import dev.tablewalk.transfer.internal.io.RecordReader;
import dev.tablewalk.transfer.internal.io.TextFile;
import dev.tablewalk.transfer.internal.json.JsonRowReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Connects each {@link FileFormat} with its file names, its reader and its writer. A new format is added here. */
final class FileFormats {
    private FileFormats() {}

    /** The format that a name suggests for reading. */
    static Optional<FileFormat> forReading(Path file) {
        return byEnding(file, format -> switch (format) {
            case JSONL -> "jsonl|ndjson|json";
            case CSV -> "csv|tsv|txt";
        });
    }

    /** An export takes fewer endings, since it writes neither a JSON array nor tabs. */
    static Optional<FileFormat> forWriting(Path file) {
        return byEnding(file, format -> switch (format) {
            case JSONL -> "jsonl|ndjson";
            case CSV -> "csv";
        });
    }

    private static Optional<FileFormat> byEnding(Path file, Function<FileFormat, String> endings) {
        String name = file.toString().toLowerCase(Locale.ROOT);
        return Stream.of(FileFormat.values())
                .filter(format -> name.matches("(?s).*\\.(" + endings.apply(format) + ")(\\.gz)?"))
                .findFirst();
    }

    /** The format that was given; or else the one that the name says, unless that is a pipe's or ends in .txt, and the content must tell. */
    static FileFormat of(InputFile input, TextFile text) throws IOException {
        if (input.format() != null) return input.format();
        String start = text.start();
        boolean json = start.matches("(?s)(\\[\\s*+)?+(\\{\\s*+[\"}]|]).*");
        if (input.namedFormat().isEmpty())
            return json || start.isEmpty() || start.startsWith("{") ? FileFormat.JSONL : FileFormat.CSV;
        if (!json || input.namedFormat().get() == FileFormat.JSONL)
            return input.namedFormat().get();
        if (input.name().matches("(?is).*\\.txt(\\.gz)?")) return FileFormat.JSONL;
        throw new JobProblem(
                TransferReason.UNKNOWN_FORMAT, input.name() + " has the name of a CSV file, but starts as JSON does");
    }

    static RecordReader reader(
            FileFormat format, TextFile text, CellSettings cells, ColumnNames names, boolean inColumns, Notices notices)
            throws IOException {
        return switch (format) {
            case JSONL -> new JsonRowReader(text, cells, names, inColumns, notices);
            case CSV -> new CsvRowReader(text, cells, names, notices);
        };
    }

    /** A row's bytes in an export's partial file. For CSV they are staged cells, which a second pass puts in order. */
    static byte[] encode(FileFormat format, Entity row, CsvStyle style) {
        return switch (format) {
            case JSONL -> (EntityJson.write(row) + "\n").getBytes(UTF_8);
            case CSV -> StagedCsvRows.encode(row, style);
        };
    }

    static void requireCsvFor(CsvStyle style, FileFormat format) {
        if (!style.typeColumns() && format != FileFormat.CSV) {
            throw new IllegalArgumentException("Only CSV has type columns to leave out");
        }
    }

    static void requireApart(Path one, String role, Path other, String otherRole) {
        if (one.toAbsolutePath().normalize().equals(other.toAbsolutePath().normalize())) {
            throw new IllegalArgumentException("The " + role + " must be another file than the " + otherRole);
        }
    }

    /** The format's name within a checkpoint's identity, which never changes. */
    static String storedName(FileFormat format) {
        return switch (format) {
            case JSONL -> "JSONL";
            case CSV -> "CSV";
        };
    }
}
