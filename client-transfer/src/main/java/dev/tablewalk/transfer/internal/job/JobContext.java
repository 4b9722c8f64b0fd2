package dev.tablewalk.transfer.internal.job;

import dev.tablewalk.BulkWriter;
import dev.tablewalk.Query;
import dev.tablewalk.Scan;
import dev.tablewalk.Table;
import dev.tablewalk.spi.IndexWatch;
import dev.tablewalk.spi.JobSettings;
import dev.tablewalk.spi.Limits;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Notices;
import dev.tablewalk.transfer.internal.io.Reason;
import dev.tablewalk.transfer.internal.undolog.UndoFile;
import java.io.IOException;
import java.time.Duration;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.DoubleSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What every run has around it. Immutable.
 *
 * @param allowedColumns those that the job must not doubt
 */
public record JobContext(
        JobSettings settings,
        int pageSize,
        JobEvents events,
        Resuming resuming,
        Set<String> allowedColumns,
        Keeping keeping) {
    private static final Duration CHECKPOINT_INTERVAL = Duration.ofSeconds(3);
    private static final Duration TABLE_DELETION_WAIT = Duration.ofMinutes(2);
    private static final int ROWS_PER_REPORT = 500;
    private static final int USUAL_PARALLELISM = 32;

    /** A sixth is for the writer. Two loops share the rest, and one scan needs no more than four sixths. That fits a heap of 256 MiB. */
    private static final long USUAL_BYTES = 96L * 1024 * 1024;

    public static JobContext telling(JobEvents events) {
        return new JobContext(
                JobSettings.DEFAULTS, Limits.MAX_PAGE_ROWS, events, Resuming.NEVER, Set.of(), Keeping.NOTHING);
    }

    public JobContext with(JobSettings changed) {
        return new JobContext(changed, pageSize, events, resuming, allowedColumns, keeping);
    }

    public JobContext withPageSize(int rows) {
        return new JobContext(settings, rows, events, resuming, allowedColumns, keeping);
    }

    public JobContext with(JobEvents changed) {
        return new JobContext(settings, pageSize, changed, resuming, allowedColumns, keeping);
    }

    public JobContext with(Resuming changed) {
        return new JobContext(settings, pageSize, events, changed, allowedColumns, keeping);
    }

    public JobContext with(Keeping changed) {
        return new JobContext(settings, pageSize, events, resuming, allowedColumns, changed);
    }

    /** Null if the job keeps no undo log. */
    public UndoFile.@Nullable Section beginUndo(String job, Table table) throws IOException {
        UndoFile log = keeping.undo();
        return log == null ? null : log.begin(job, table);
    }

    public int parallelism() {
        return settings.parallelismOr(USUAL_PARALLELISM);
    }

    /** The query with the job's settings. {@code readers} is how many queries share them. */
    public <T> Query<T> paced(Query<T> query, int readers) {
        return (settings.flatOut() ? query.flatOut() : query)
                .pageSize(pageSize)
                .onProgress(progress -> events.onPace(progress.pace()))
                .parallelism((parallelism() + readers - 1) / readers)
                .maxRowsPerSecond(settings.maxRowsPerSecond())
                .maxBufferedBytes(
                        Math.max(1, settings.maxBufferedBytesOr(USUAL_BYTES) / 12 * Math.min(8, 10 / readers)))
                .cancelWhen(settings::isCancelled);
    }

    public JobContext allowing(String column) {
        Set<String> all =
                Stream.concat(allowedColumns.stream(), Stream.of(column)).collect(Collectors.toUnmodifiableSet());
        return new JobContext(settings, pageSize, events, resuming, all, keeping);
    }

    /** The problem and the way out of it. */
    public String describe(JobProblem problem) {
        return advised(problem.reason(), String.valueOf(problem.getMessage()));
    }

    public Notices notices() {
        return new Notices(this::notice);
    }

    public void notice(Reason reason, String message) {
        events.onNotice(reason, advised(reason, message));
    }

    private String advised(Reason reason, String message) {
        String advice = events.advice(reason);
        return advice.isEmpty()
                ? message
                : message + (message.endsWith(".") || message.endsWith("?") ? " " : "; ") + advice;
    }

    /** Begins the step of reading a table. */
    public <T> Scan<T> startScan(Query<T> query) {
        return startScan(query, JobEvents.Step.READ_TABLE);
    }

    public <T> Scan<T> startScan(Query<T> query, JobEvents.Step step) {
        events.onStep(step);
        Scan<T> scan = paced(query, 1).scan();
        for (String column : allowedColumns) scan = scan.allowColumn(column);
        return scan.onProgress(progress -> {
                    events.onPace(progress.pace());
                    progress.waiting()
                            .ifPresentOrElse(
                                    events::onWaiting,
                                    () -> events.onProgress(progress.rows(), OptionalDouble.empty()));
                })
                .checkpointEvery(CHECKPOINT_INTERVAL);
    }

    public BulkWriter.Builder writer(Table table) {
        // Under a rate cap the buffer holds a few seconds' worth, since a cancelled job waits for it to drain.
        long bytes = settings.maxBufferedBytesOr(USUAL_BYTES) / 6;
        return (settings.flatOut() ? table.bulk().flatOut() : table.bulk())
                .parallelism(parallelism())
                .maxRowsPerSecond(settings.maxRowsPerSecond())
                .maxBufferedBytes(Math.max(
                        1, settings.maxRowsPerSecond() < bytes / 2000 ? 2000 * settings.maxRowsPerSecond() : bytes))
                .onProgress(progress -> {
                    events.onPace(progress.pace());
                    progress.waiting().ifPresent(events::onWaiting);
                })
                .cancelWhen(settings::isCancelled);
    }

    /** Called after each row of a step whose total is known. The listener hears of some of them. */
    public void rowDone(long rows, DoubleSupplier fraction) {
        if (rows % ROWS_PER_REPORT == 1) {
            events.onProgress(rows, OptionalDouble.of(Math.min(1, fraction.getAsDouble())));
        }
    }

    /** The same where it is not. */
    public void rowDone(long rows) {
        if (rows % ROWS_PER_REPORT == 1) events.onProgress(rows, OptionalDouble.empty());
    }

    public void lastRowDone(long rows) {
        events.onProgress(rows, OptionalDouble.of(1));
    }

    public void throwIfCancelled() {
        if (settings.isCancelled()) throw new CancellationException("The job was cancelled");
    }

    /** The table for loops and single calls, which then wait out trouble as the job's scans do. */
    public Table patient(Table table) {
        return table.asJob(waiting -> {
            events.onWaiting(waiting);
            throwIfCancelled();
        });
    }

    /** Throws the service's own error for a table that is missing, before anything is made for its rows. */
    public void requireSource(Table source) {
        patient(source).query().select().limit(1).pages().iterator().next();
    }

    public IndexWatch indexWatch(Table target) {
        return patient(target).indexWatch(message -> notice(Reason.INDEX_SUSPENDED, message));
    }

    public static void requireDifferent(Table source, Table target) {
        if (source.isSameAs(target)) {
            throw new IllegalArgumentException("The source and the target are the same table, " + source.uri());
        }
    }

    public void requireTable(Table target, boolean create) {
        if (create) {
            patient(target).createIfMissing(TABLE_DELETION_WAIT);
        } else if (!patient(target).exists()) {
            throw new JobProblem(Reason.TABLE_MISSING, "There is no table " + target.name());
        }
    }
}
