package dev.tablewalk.mapper;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.Scan;
import dev.tablewalk.mapper.internal.upkeep.Findings;
import dev.tablewalk.mapper.internal.upkeep.IndexRemoval;
import dev.tablewalk.mapper.internal.upkeep.UpkeepJob;
import dev.tablewalk.mapper.internal.upkeep.UpkeepRun;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.spi.JobSettings;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * Builds, checks and mends the {@linkplain Index indexes} and {@linkplain CopyKey copies} of a mapped table. Each job scans the table, and is safe while others write. A build or a
 * repair saves its place in the service, so calling it again resumes it, on any machine. Immutable: each setting returns a changed copy.
 *
 * <pre>{@code
 * IndexReport report = tickets.indexes().maxRowsPerSecond(500).build();
 * }</pre>
 */
public final class Indexes {
    private record Report(
            long rows, long incompleteRows, long staleEntries, List<String> notReady, List<Duplicate> duplicates)
            implements IndexReport {
        @Override
        public String toString() {
            return rows + " rows, " + incompleteRows + " incomplete, " + staleEntries + " stale entries"
                    + (notReady.isEmpty() ? "" : "; not ready: " + notReady)
                    + (duplicates.isEmpty() ? "" : "; duplicates: " + duplicates);
        }
    }

    private record Twins(String field, EntityKey row, EntityKey holder) implements IndexReport.Duplicate {
        @Override
        public String toString() {
            return new Findings.Twins(field, row, holder).toString();
        }
    }

    private final UpkeepJob job;

    Indexes(UpkeepJob job) {
        this.job = job;
    }

    private Indexes with(UnaryOperator<JobSettings> change) {
        return new Indexes(job.with(change.apply(job.settings()), job.onProgress()));
    }

    /** See {@link Scan#parallelism}. */
    public Indexes parallelism(int requests) {
        return with(settings -> settings.withParallelism(requests));
    }

    /** See {@link Scan#maxRowsPerSecond}. */
    public Indexes maxRowsPerSecond(long rows) {
        return with(settings -> settings.withMaxRowsPerSecond(rows));
    }

    /** See {@link Scan#flatOut()}. */
    public Indexes flatOut() {
        return with(JobSettings::goingFlatOut);
    }

    /** See {@link Scan#maxBufferedBytes}. */
    public Indexes maxBufferedBytes(long bytes) {
        return with(settings -> settings.withMaxBufferedBytes(bytes));
    }

    /** See {@link Scan#cancelWhen}. */
    public Indexes cancelWhen(BooleanSupplier condition) {
        return with(settings -> settings.withCancellation(condition));
    }

    /** Hears of the scan of the rows; see {@link Scan#onProgress}. */
    public Indexes onProgress(Consumer<Scan.Progress> listener) {
        return new Indexes(job.with(job.settings(), requireNonNull(listener)));
    }

    /**
     * Gives every row its entries, and then marks the indexes as ready. It returns at once if they are. Run it only when every program that
     * writes these rows declares them, since lookups trust a ready index.
     *
     * @throws IllegalStateException if rows share a unique value, which it lists; if an index was suspended during the build, or another build took over
     */
    public IndexReport build() {
        return run(UpkeepRun.Purpose.BUILD);
    }

    /** Looks for missing and stale entries and for duplicates, and writes nothing. */
    public IndexReport verify() {
        return run(UpkeepRun.Purpose.VERIFY);
    }

    /** Mends what {@link #verify()} would find. It does not change which indexes are ready. */
    public IndexReport repair() {
        return run(UpkeepRun.Purpose.REPAIR);
    }

    /** Gives up the index of this name, which the class need not declare. An index that was given no name goes by its field's. Lookups stop trusting it, and then its entries are deleted. False means that the table had none of that name. */
    public boolean drop(String name) {
        return IndexRemoval.run(job, name);
    }

    private IndexReport run(UpkeepRun.Purpose purpose) {
        Findings found = UpkeepRun.run(job, purpose);
        return new Report(
                found.rows(),
                found.incompleteRows(),
                found.staleEntries(),
                found.notReady(),
                found.duplicates().stream()
                        .<IndexReport.Duplicate>map(twins -> new Twins(twins.field(), twins.row(), twins.holder()))
                        .toList());
    }
}
