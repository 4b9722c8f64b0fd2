package dev.tablewalk.transfer.internal.files;

import dev.tablewalk.transfer.internal.csv.CsvFormat;
import dev.tablewalk.transfer.internal.format.CsvStyle;
import dev.tablewalk.transfer.internal.format.InputFormat;
import dev.tablewalk.transfer.internal.format.RowFile;
import dev.tablewalk.transfer.internal.format.RowFormat;
import dev.tablewalk.transfer.internal.format.TextRowFile;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Reason;
import dev.tablewalk.transfer.internal.io.TextFile;
import dev.tablewalk.transfer.internal.json.JsonFormat;
import dev.tablewalk.transfer.internal.parquet.ParquetFormat;
import dev.tablewalk.transfer.internal.weblog.LogFormat;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The file formats, and how a file's name or content chooses one. */
public final class FileFormats {
    private static final RowFormat JSON = new JsonFormat();
    private static final RowFormat CSV = new CsvFormat();
    private static final InputFormat PARQUET = new ParquetFormat();
    private static final List<RowFormat> TEXT = List.of(JSON, CSV);
    private static final List<InputFormat> ALL = List.of(JSON, CSV, PARQUET, new LogFormat());

    private FileFormats() {}

    public static InputFormat named(String name) {
        return ALL.stream()
                .filter(format -> format.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    public static RowFormat forStream(String name) {
        if (named(name) instanceof RowFormat format) return format;
        throw new IllegalArgumentException("Only JSON Lines and CSV can be written to a pipe");
    }

    /** The format that a name suggests for reading. */
    static Optional<InputFormat> forReading(Path file) {
        return byEnding(file, ALL, InputFormat::endings);
    }

    public static boolean namesParquet(Path file) {
        return forReading(file).equals(Optional.of(PARQUET));
    }

    public static RowFormat forWriting(Path file) {
        return byEnding(file, TEXT, RowFormat::exportEndings)
                .orElseThrow(() -> new IllegalArgumentException(
                        "The name " + file + " must end in .jsonl or .csv, and then perhaps .gz, or in .parquet"));
    }

    private static <F> Optional<F> byEnding(Path file, List<F> formats, Function<F, List<String>> endings) {
        String name = file.toString().toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
        return formats.stream()
                .filter(format -> endings.apply(format).stream().anyMatch(ending -> name.endsWith("." + ending)))
                .findFirst();
    }

    /** Opens a file whose format was not given. A pipe has no name, and one that ends in .txt says little, so there the content tells. */
    static RowFile open(Path path, String name, @Nullable Charset encoding) throws IOException {
        InputFormat named = forReading(Path.of(name)).orElse(null);
        if (named == null && ParquetFormat.begins(path)) return PARQUET.open(path, name, encoding);
        if (named != null && !named.equals(CSV)) return named.open(path, name, encoding);
        TextFile text = new TextFile(path, name, encoding, false);
        String start = text.start();
        if (LogFormat.begins(start)) return LogFormat.of(text);
        boolean json = start.matches("(?s)(\\[\\s*+)?+(\\{\\s*+[\"}]|]).*");
        if (named == null) return new TextRowFile(text, json || start.isEmpty() || start.startsWith("{") ? JSON : CSV);
        if (!json || name.matches("(?is).*\\.txt(\\.gz)?")) return new TextRowFile(text, json ? JSON : CSV);
        text.close();
        throw new JobProblem(Reason.UNKNOWN_FORMAT, name + " has the name of a CSV file, but starts as JSON does");
    }

    public static void requireHeaderFor(CsvStyle style, boolean hasHeader) {
        if (!style.typeColumns() && !hasHeader) {
            throw new IllegalArgumentException("Only CSV has type columns to leave out");
        }
    }
}
