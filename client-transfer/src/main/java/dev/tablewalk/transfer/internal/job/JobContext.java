package dev.tablewalk.transfer.internal.job;

import dev.tablewalk.BulkWriter;
import dev.tablewalk.Query;
import dev.tablewalk.Scan;
import dev.tablewalk.Table;
import dev.tablewalk.http.Dialect;
import dev.tablewalk.internal.text.TableUrls;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.transfer.TransferListener;
import dev.tablewalk.transfer.TransferReason;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Notices;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.DoubleSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What every run has around it: its pace, its listener, the condition that cancels it, its checkpoint, and the columns that it must not doubt. Immutable. */
public record JobContext(
        Throughput throughput,
        TransferListener listener,
        BooleanSupplier cancelled,
        Resuming resuming,
        Set<String> allowedColumns) {
    public static final JobContext DEFAULTS =
            new JobContext(Throughput.DEFAULTS, new TransferListener() {}, () -> false, Resuming.NEVER, Set.of());

    private static final Duration CHECKPOINT_INTERVAL = Duration.ofSeconds(3);
    private static final Duration TABLE_DELETION_WAIT = Duration.ofMinutes(2);
    private static final int ROWS_PER_REPORT = 500;

    private record Counts(long rows, OptionalDouble fraction) implements TransferListener.Progress {}

    public JobContext with(Throughput changed) {
        return new JobContext(changed, listener, cancelled, resuming, allowedColumns);
    }

    public JobContext with(TransferListener changed) {
        return new JobContext(throughput, changed, cancelled, resuming, allowedColumns);
    }

    public JobContext cancelledBy(BooleanSupplier condition) {
        return new JobContext(throughput, listener, condition, resuming, allowedColumns);
    }

    public JobContext with(Resuming changed) {
        return new JobContext(throughput, listener, cancelled, changed, allowedColumns);
    }

    public JobContext allowing(String column) {
        Set<String> all =
                Stream.concat(allowedColumns.stream(), Stream.of(column)).collect(Collectors.toUnmodifiableSet());
        return new JobContext(throughput, listener, cancelled, resuming, all);
    }

    /** The problem and the way out of it. */
    public String describe(JobProblem problem) {
        return advised(problem.reason(), String.valueOf(problem.getMessage()));
    }

    Notices notices() {
        return new Notices(this::notice);
    }

    void notice(TransferReason reason, String message) {
        listener.onNotice(reason, advised(reason, message));
    }

    private String advised(TransferReason reason, String message) {
        String advice = listener.advice(reason);
        return advice.isEmpty()
                ? message
                : message + (message.endsWith(".") || message.endsWith("?") ? " " : "; ") + advice;
    }

    /** Begins the step of reading a table. */
    <T> Scan<T> startScan(Query<T> query) {
        return startScan(query, TransferListener.Step.READ_TABLE);
    }

    <T> Scan<T> startScan(Query<T> query, TransferListener.Step step) {
        listener.onStep(step);
        Scan<T> scan = throughput.scan(query);
        for (String column : allowedColumns) scan = scan.allowColumn(column);
        return scan.onProgress(progress -> progress.waiting()
                        .ifPresentOrElse(
                                listener::onWaiting,
                                () -> listener.onProgress(new Counts(progress.rows(), OptionalDouble.empty()))))
                .cancelWhen(cancelled)
                .checkpointEvery(CHECKPOINT_INTERVAL);
    }

    BulkWriter.Builder writer(Table table) {
        return throughput
                .writer(table)
                .onProgress(progress -> progress.waiting().ifPresent(listener::onWaiting))
                .cancelWhen(cancelled);
    }

    /** Reads one row as a scan, since a plain get would give up during an outage that the job should wait out. */
    Optional<Entity> read(Table table, EntityKey key) {
        List<Entity> found = new ArrayList<>();
        table.query()
                .partition(key.partitionKey())
                .rowKeys(KeyRange.equalTo(key.rowKey()))
                .scan()
                .onProgress(progress -> progress.waiting().ifPresent(listener::onWaiting))
                .cancelWhen(cancelled)
                .forEach(found::add);
        return found.stream().findFirst();
    }

    /** Called after each row of a step whose total is known. The listener hears of some of them. */
    void rowDone(long rows, DoubleSupplier fraction) {
        if (rows % ROWS_PER_REPORT == 1) {
            listener.onProgress(new Counts(rows, OptionalDouble.of(Math.min(1, fraction.getAsDouble()))));
        }
    }

    /** The same where it is not. */
    void rowDone(long rows) {
        if (rows % ROWS_PER_REPORT == 1) listener.onProgress(new Counts(rows, OptionalDouble.empty()));
    }

    void lastRowDone(long rows) {
        listener.onProgress(new Counts(rows, OptionalDouble.of(1)));
    }

    void throwIfCancelled() {
        if (cancelled.getAsBoolean()) throw new CancellationException("The job was cancelled");
    }

    /** The table for loops and single calls, which then wait out trouble as the job's scans do. */
    Table patient(Table table) {
        return table.asJob(waiting -> {
            listener.onWaiting(waiting);
            throwIfCancelled();
        });
    }

    /** Throws the service's own error for a table that is missing, before anything is made for its rows. */
    void requireSource(Table source) {
        patient(source).query().select().limit(1).pages().iterator().next();
    }

    static void requireDifferent(Table source, Table target) {
        if (TableUrls.same(source.uri(), target.uri())
                && (source.dialect() != Dialect.COSMOS || source.name().equals(target.name()))) {
            throw new IllegalArgumentException("The source and the target are the same table, " + source.uri());
        }
    }

    void requireTable(Table target, boolean create) {
        if (create) {
            patient(target).createIfMissing(TABLE_DELETION_WAIT);
        } else if (!patient(target).exists()) {
            throw new JobProblem(TransferReason.TABLE_MISSING, "There is no table " + target.name());
        }
    }
}
