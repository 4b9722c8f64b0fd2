package dev.tablewalk.transfer.internal.load;

import dev.tablewalk.transfer.internal.cells.CellSettings;
import dev.tablewalk.transfer.internal.files.InputFile;
import dev.tablewalk.transfer.internal.format.InputFormat;
import dev.tablewalk.transfer.internal.job.JobIdentity;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What an import's checkpoint is tied to. Its words are a stored format; see {@link JobIdentity}. */
final class ImportIdentity {
    private ImportIdentity() {}

    /** The checksum is of the file's bytes, so the file may be moved but not changed. */
    static String of(ImportRun.Spec job, long checksum) {
        String mode = switch (job.mode()) {
            case INSERT -> "INSERT";
            case UPSERT -> "UPSERT";
            case MERGE -> "MERGE";
            case SKIP -> "SKIP";
        };
        List<String> nulls = job.input().cells().nulls();
        return JobIdentity.hash(
                Stream.of(
                        JobIdentity.shape(job.input().shape()),
                        nulls.isEmpty() ? null : "null " + nulls,
                        laterReading(job.input().cells())),
                "import",
                JobIdentity.place(job.table()),
                Long.toString(checksum),
                mode,
                reading(job.input()),
                String.valueOf(job.rejects().getFileName()));
    }

    private static String reading(InputFile input) {
        CellSettings cells = input.cells();
        return JobIdentity.list(
                JobIdentity.spell(input.format(), InputFormat::name),
                JobIdentity.spell(input.encoding(), Charset::name),
                cells.types().entrySet().stream()
                        .map(type -> type.getKey() + "=" + type.getValue())
                        .collect(Collectors.joining(", ", "{", "}")),
                Boolean.toString(cells.inferTypes()),
                JobIdentity.spell(cells.dateOrder(), order -> switch (order) {
                    case DMY -> "DMY";
                    case MDY -> "MDY";
                }),
                JobIdentity.spell(cells.zone(), ZoneId::getId),
                JobIdentity.spell(cells.decimalMark(), mark -> switch (mark) {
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
}
