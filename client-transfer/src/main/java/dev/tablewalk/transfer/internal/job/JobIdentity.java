package dev.tablewalk.transfer.internal.job;

import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.Table;
import dev.tablewalk.model.Filter;
import dev.tablewalk.transfer.internal.csv.CellSettings;
import dev.tablewalk.transfer.internal.reshape.RowShape;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * All that must be the same for a run to go on from a checkpoint, as a hash. The text under the hash is a stored format: the
 * order of the parts and each word here must never change, whatever the settings are called in Java. A later setting may be
 * added at the end, and only when it is used.
 */
final class JobIdentity {
    private JobIdentity() {}

    static String ofExport(ExportRun.Spec job) {
        return hash(
                Stream.of(job.style().typeColumns() ? null : "plain", ages(job.rows())),
                "export",
                place(job.table()),
                rows(job.rows()),
                list(job.select().toArray(String[]::new)),
                String.valueOf(job.file().getFileName()),
                Boolean.toString(job.style().rawCells()));
    }

    static String ofTable(Table table) {
        return hash(Stream.of(), place(table));
    }

    static String ofCopy(CopyRun.Spec job) {
        return hash(
                Stream.of(shape(job.shape()), ages(job.rows())),
                "copy",
                place(job.source()),
                place(job.target()),
                rows(job.rows()),
                job.timestampName());
    }

    /** The checksum is of the file's bytes, so the file may be moved but not changed. */
    static String ofImport(ImportRun.Spec job, long checksum) {
        String mode = switch (job.mode()) {
            case INSERT -> "INSERT";
            case UPSERT -> "UPSERT";
            case MERGE -> "MERGE";
            case SKIP -> "SKIP";
        };
        List<String> nulls = job.input().cells().nulls();
        return hash(
                Stream.of(
                        shape(job.input().shape()),
                        nulls.isEmpty() ? null : "null " + nulls,
                        laterReading(job.input().cells())),
                "import",
                place(job.table()),
                Long.toString(checksum),
                mode,
                reading(job.input()),
                String.valueOf(job.rejects().getFileName()));
    }

    static String ofUpdate(UpdateRun.Spec job) {
        return hash(
                Stream.of(ages(job.rows())),
                "update",
                place(job.table()),
                rows(job.rows()),
                job.edits().storedForm());
    }

    private static @Nullable String shape(RowShape shape) {
        return shape.changesAnything() ? shape.storedForm() : null;
    }

    private static @Nullable String ages(RowBounds rows) {
        return rows.ages().isEmpty()
                ? null
                : "ages " + rows.ages().get(Filter.Operator.LT) + " "
                        + rows.ages().get(Filter.Operator.GE);
    }

    /** Without the port, which an emulator may change when it restarts. */
    static String place(Table table) {
        return table.uri().getHost() + table.uri().getPath();
    }

    private static String rows(RowBounds rows) {
        Map<RowBounds.Bound, String> keys = rows.keys();
        return list(
                spell(rows.conditions(), RowBounds.Conditions::text),
                keys.get(RowBounds.Bound.PARTITION),
                keys.get(RowBounds.Bound.PARTITION_PREFIX),
                keys.get(RowBounds.Bound.PARTITION_FROM),
                keys.get(RowBounds.Bound.PARTITION_UNTIL),
                keys.get(RowBounds.Bound.ROW_PREFIX),
                keys.get(RowBounds.Bound.ROW_FROM),
                keys.get(RowBounds.Bound.ROW_UNTIL));
    }

    private static String reading(InputFile input) {
        CellSettings cells = input.cells();
        return list(
                spell(input.format(), FileFormats::storedName),
                spell(input.encoding(), Charset::name),
                cells.types().entrySet().stream()
                        .map(type -> type.getKey() + "=" + type.getValue())
                        .collect(Collectors.joining(", ", "{", "}")),
                Boolean.toString(cells.inferTypes()),
                spell(cells.dateOrder(), order -> switch (order) {
                    case DMY -> "DMY";
                    case MDY -> "MDY";
                }),
                spell(cells.zone(), ZoneId::getId),
                spell(cells.decimalMark(), mark -> switch (mark) {
                    case POINT -> "POINT";
                    case COMMA -> "COMMA";
                }),
                Boolean.toString(cells.rawCells()));
    }

    private static @Nullable String laterReading(CellSettings cells) {
        String words = (cells.guardedCells() ? " guarded" : "")
                + (cells.backslashEscapes() ? " backslash" : "")
                + (cells.shortRows() ? " short" : "");
        if (cells.binaryFormat() != null) {
            words += switch (cells.binaryFormat()) {
                case BASE64 -> " base64";
                case HEX -> " hex";
            };
        }
        return words.isEmpty() ? null : "reading" + words;
    }

    private static <T> @Nullable String spell(@Nullable T setting, Function<T, String> spelling) {
        return setting == null ? null : spelling.apply(setting);
    }

    /** A part that was not given is spelled "null". */
    private static String list(@Nullable String... parts) {
        StringJoiner text = new StringJoiner(", ", "[", "]");
        for (String part : parts) text.add(requireNonNullElse(part, "null"));
        return text.toString();
    }

    /** Of the later settings, those that are null are left out. */
    private static String hash(Stream<@Nullable String> later, @Nullable String... parts) {
        return DigestUtils.sha256Hex(
                        list(parts) + later.filter(Objects::nonNull).collect(Collectors.joining("\n")))
                .substring(0, 16);
    }
}
