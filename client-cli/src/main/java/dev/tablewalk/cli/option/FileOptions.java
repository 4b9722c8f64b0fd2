package dev.tablewalk.cli.option;

import dev.tablewalk.transfer.FileFormat;
import dev.tablewalk.transfer.ReadOptions;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how to read a file. */
public final class FileOptions {
    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "jsonl, csv, parquet or w3c. By default the file's name decides.")
    private @Nullable FileFormat format;

    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            description = "Such as Shift_JIS or windows-1252. UTF-8 and UTF-16 are recognised.")
    private @Nullable Charset encoding;

    @Option(names = "--type", paramLabel = "COLUMN=TYPE", description = "The type of a column, like Pages=Int32.")
    private Map<String, String> types = new LinkedHashMap<>();

    @Option(
            names = "--infer-types",
            description = "Give each column without a type the one that all its values fit, and print the result.")
    private boolean inferTypes;

    @Option(names = "--null", paramLabel = "TEXT", description = "A text that means no value, like NULL.")
    private List<String> nulls = new ArrayList<>();

    @Option(names = "--date-order", paramLabel = "ORDER", description = "dmy or mdy, for dates like 01/02/2024.")
    private ReadOptions.@Nullable DateOrder dateOrder;

    @Option(
            names = "--time-zone",
            paramLabel = "ZONE",
            description = "For times that name no offset, like Europe/Paris. Default: UTC.")
    private @Nullable ZoneId zone;

    @Option(names = "--decimal-mark", paramLabel = "MARK", description = "point or comma, for numbers like 1,234.")
    private ReadOptions.@Nullable DecimalMark decimalMark;

    @Option(
            names = "--binary-format",
            paramLabel = "FORMAT",
            description = "hex or base64, for a Binary column that could be either.")
    private ReadOptions.@Nullable BinaryFormat binaryFormat;

    @Option(names = "--backslash-escapes", description = "The CSV file writes a quote within a cell as \\\".")
    private boolean backslashEscapes;

    @Option(names = "--short-rows", description = "A CSV row may end early. Its last cells are then empty.")
    private boolean shortRows;

    @Option(
            names = "--raw-cells",
            description = "The file was exported with --raw-cells, so keep the apostrophe of a cell like '=1+1.")
    private boolean rawCells;

    @Option(
            names = "--guarded-cells",
            description = "Take that apostrophe off, even if the file no longer looks like an export.")
    private boolean guardedCells;

    public ReadOptions readOptions() {
        ReadOptions options = ReadOptions.defaults()
                .inferTypes(inferTypes)
                .rawCells(rawCells)
                .guardedCells(guardedCells)
                .backslashEscapes(backslashEscapes)
                .shortRows(shortRows);
        if (binaryFormat != null) options = options.binaryFormat(binaryFormat);
        for (String text : nulls) options = options.nullText(text);
        if (format != null) options = options.format(format);
        if (encoding != null) options = options.encoding(encoding);
        if (dateOrder != null) options = options.dateOrder(dateOrder);
        if (zone != null) options = options.timeZone(zone);
        if (decimalMark != null) options = options.decimalMark(decimalMark);
        for (Map.Entry<String, String> type : types.entrySet()) {
            options = options.columnType(type.getKey(), type.getValue());
        }
        return options;
    }
}
