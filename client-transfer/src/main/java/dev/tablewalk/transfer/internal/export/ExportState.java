package dev.tablewalk.transfer.internal.export;

import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.transfer.internal.job.JobCheckpoint;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How far an export has come.
 *
 * @param scan the scan's own checkpoint, or null before the first
 * @param staged what the partial file held at that checkpoint
 * @param rows the total, once the scan has ended
 * @param wholeSignature the length and tail of the finished file, saved just before it gets its name
 */
record ExportState(
        Stage stage,
        @Nullable String scan,
        Staged staged,
        long rows,
        @Nullable String wholeSignature) {
    /** In order. */
    enum Stage {
        NEW,
        /** The partial file is this job's own. */
        OPENED,
        SCANNED,
        DONE
    }

    /**
     * The durable start of the partial file.
     *
     * @param tail a checksum of its last bytes, which tells our own file from another run's
     * @param columns the property names met so far, for CSV
     */
    record Staged(long length, String tail, Set<String> columns) {}

    static ExportState of(JobCheckpoint.Fields fields) {
        Stage stage = fields.flag("done")
                ? Stage.DONE
                : fields.flag("scanned") ? Stage.SCANNED : fields.flag("opened") ? Stage.OPENED : Stage.NEW;
        Set<String> columns = Stream.of(
                        requireNonNullElse(fields.text("columns"), "").split("\0"))
                .filter(name -> !name.isEmpty())
                .collect(Collectors.toSet());
        Staged staged = new Staged(fields.number("length"), requireNonNullElse(fields.text("tail"), ""), columns);
        return new ExportState(stage, fields.text("scan"), staged, fields.number("rows"), fields.text("whole"));
    }

    JobCheckpoint.Fields fields() {
        return new JobCheckpoint.Fields()
                .flag("opened", reached(Stage.OPENED))
                .flag("scanned", reached(Stage.SCANNED))
                .flag("done", reached(Stage.DONE))
                .text("scan", scan)
                .number("length", staged.length)
                .text("tail", staged.tail)
                .text("columns", String.join("\0", new TreeSet<>(staged.columns)))
                .number("rows", rows)
                .text("whole", wholeSignature);
    }

    boolean reached(Stage other) {
        return stage.compareTo(other) >= 0;
    }

    ExportState at(Stage next) {
        return new ExportState(next, scan, staged, rows, wholeSignature);
    }

    ExportState scanning(String place, Staged durable) {
        return new ExportState(stage, place, durable, rows, wholeSignature);
    }

    ExportState scanned(Staged durable, long total) {
        return new ExportState(Stage.SCANNED, scan, durable, total, wholeSignature);
    }

    ExportState whole(String signature) {
        return new ExportState(stage, scan, staged, rows, signature);
    }
}
