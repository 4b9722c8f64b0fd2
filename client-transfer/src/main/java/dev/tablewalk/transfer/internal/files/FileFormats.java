package dev.tablewalk.transfer.internal.files;

import dev.tablewalk.transfer.internal.csv.CsvFormat;
import dev.tablewalk.transfer.internal.format.CsvStyle;
import dev.tablewalk.transfer.internal.format.RowFormat;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Reason;
import dev.tablewalk.transfer.internal.io.TextFile;
import dev.tablewalk.transfer.internal.json.JsonFormat;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The file formats, and how a file's name or content chooses one. */
public final class FileFormats {
    private static final RowFormat JSON = new JsonFormat();
    private static final RowFormat CSV = new CsvFormat();
    private static final List<RowFormat> ALL = List.of(JSON, CSV);

    private FileFormats() {}

    public static RowFormat named(String name) {
        return ALL.stream()
                .filter(format -> format.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    /** The format that a name suggests for reading. */
    public static Optional<RowFormat> forReading(Path file) {
        return byEnding(file, RowFormat::endings);
    }

    public static RowFormat forWriting(Path file) {
        return byEnding(file, RowFormat::exportEndings)
                .orElseThrow(() -> new IllegalArgumentException("The name " + file + " must end in "
                        + ALL.stream()
                                .map(format -> "." + format.exportEndings().get(0))
                                .collect(Collectors.joining(" or "))
                        + ", and then perhaps .gz"));
    }

    private static Optional<RowFormat> byEnding(Path file, Function<RowFormat, List<String>> endings) {
        String name = file.toString().toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
        return ALL.stream()
                .filter(format -> endings.apply(format).stream().anyMatch(ending -> name.endsWith("." + ending)))
                .findFirst();
    }

    /** The format of a file whose name says {@code named}. A pipe has no name, and one that ends in .txt says little, so there the content tells. */
    public static RowFormat of(@Nullable RowFormat named, TextFile text) throws IOException {
        String start = text.start();
        boolean json = start.matches("(?s)(\\[\\s*+)?+(\\{\\s*+[\"}]|]).*");
        if (named == null) return json || start.isEmpty() || start.startsWith("{") ? JSON : CSV;
        if (!json || !named.equals(CSV)) return named;
        if (text.name().matches("(?is).*\\.txt(\\.gz)?")) return JSON;
        throw new JobProblem(
                Reason.UNKNOWN_FORMAT, text.name() + " has the name of a CSV file, but starts as JSON does");
    }

    public static void requireHeaderFor(CsvStyle style, RowFormat format) {
        if (!style.typeColumns() && !format.hasHeader()) {
            throw new IllegalArgumentException("Only CSV has type columns to leave out");
        }
    }
}
