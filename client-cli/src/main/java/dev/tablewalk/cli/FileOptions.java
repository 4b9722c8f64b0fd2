package dev.tablewalk.cli;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how to read a file. */
final class FileOptions {
    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "jsonl or csv. By default the file's name decides.")
    private @Nullable Format format;

    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            description = "Such as Shift_JIS or windows-1252. UTF-8 and UTF-16 are recognised.")
    private @Nullable Charset encoding;

    @Option(
            names = "--type",
            paramLabel = "COLUMN=TYPE",
            description = "The type of a CSV column that names none, like Pages=Int32.")
    Map<String, String> types = new TreeMap<>();

    @Option(
            names = "--infer-types",
            description = "Read untyped CSV cells as the numbers, Booleans, ISO times and GUIDs that they plainly are.")
    boolean inferTypes;

    @Option(names = "--date-order", paramLabel = "ORDER", description = "dmy or mdy, for dates like 01/02/2024.")
    CellParser.@Nullable DateOrder dateOrder;

    @Option(
            names = "--time-zone",
            paramLabel = "ZONE",
            description = "For times that name no offset, like Europe/Paris. Default: UTC.")
    @Nullable
    ZoneId zone;

    @Option(names = "--decimal-mark", paramLabel = "MARK", description = "point or comma, for numbers like 1,234.")
    CellParser.@Nullable DecimalMark decimalMark;

    @Option(names = "--raw-cells", description = "Keep the apostrophe that guards a CSV cell like '=1+1.")
    boolean rawCells;

    TextFile open(Path path) throws IOException {
        if (path.toString().endsWith(".partial")) {
            throw new IllegalArgumentException(path + " is an unfinished export; run the export again to finish it");
        }
        formatOf(path);
        return new TextFile(path, encoding);
    }

    RowReader reader(TextFile text, Shell shell) throws IOException {
        return formatOf(text.path) == Format.CSV ? new CsvReader(text, this, shell) : new JsonReader(text);
    }

    private Format formatOf(Path path) {
        return format != null
                ? format
                : Format.of(path)
                        .orElseThrow(() -> new IllegalArgumentException(
                                "Cannot tell the format of " + path + " from its name; give --format"));
    }

    /** For a checkpoint's identity. */
    List<@Nullable Object> values() {
        return Arrays.asList(format, encoding, types, inferTypes, dateOrder, zone, decimalMark, rawCells);
    }
}
