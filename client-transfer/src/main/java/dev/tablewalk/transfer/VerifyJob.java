package dev.tablewalk.transfer;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.Table;
import dev.tablewalk.transfer.internal.job.JobContext;
import dev.tablewalk.transfer.internal.job.RowBounds;
import dev.tablewalk.transfer.internal.job.VerifyRun;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Compares a table, the source, with a target that is another table or a file. Types count, and Timestamps do not. Both sides
 * are sorted in temporary files, so it needs disk space for both and little memory.
 *
 * <pre>{@code
 * boolean same = VerifyJob.of(table, Path.of("books.jsonl.gz")).run().different() == 0;
 * }</pre>
 */
public final class VerifyJob extends TransferJob<VerifyJob, VerifyJob.Result> {
    /** What a verify found. */
    public interface Result {
        /** The rows that are the same on both sides. */
        long equal();

        /** The differences that were reported. */
        long different();
    }

    private record Totals(long equal, long different) implements Result {}

    private final Table source;
    private final @Nullable Table target;
    private final @Nullable Path file;
    private final ReadOptions options;
    private final RowBounds rows;
    private final List<String> ignored;
    private final Consumer<RowDifference> onDifference;

    private VerifyJob(
            JobContext context,
            Table source,
            @Nullable Table target,
            @Nullable Path file,
            ReadOptions options,
            RowBounds rows,
            List<String> ignored,
            Consumer<RowDifference> onDifference) {
        super(context);
        this.source = source;
        this.target = target;
        this.file = file;
        this.options = options;
        this.rows = rows;
        this.ignored = ignored;
        this.onDifference = onDifference;
    }

    /** Compares two tables. */
    public static VerifyJob of(Table source, Table target) {
        return start(source, requireNonNull(target), null);
    }

    /** Compares a table with a file. A row of the file that cannot be read ends the job. */
    public static VerifyJob of(Table source, Path file) {
        return start(source, null, local(file));
    }

    private static VerifyJob start(Table source, @Nullable Table target, @Nullable Path file) {
        return new VerifyJob(
                JobContext.DEFAULTS,
                requireNonNull(source),
                target,
                file,
                ReadOptions.defaults(),
                RowBounds.ALL,
                List.of(),
                difference -> {});
    }

    /** Only these rows of each table. A file is always taken whole. */
    public VerifyJob rows(RowSelection selection) {
        return new VerifyJob(context(), source, target, file, options, selection.bounds(), ignored, onDifference);
    }

    /** How to read the file. */
    public VerifyJob readOptions(ReadOptions changed) {
        return new VerifyJob(context(), source, target, file, requireNonNull(changed), rows, ignored, onDifference);
    }

    /** Leaves these properties out of the comparison. */
    public VerifyJob ignore(List<String> properties) {
        return new VerifyJob(context(), source, target, file, options, rows, List.copyOf(properties), onDifference);
    }

    /** Takes each difference, in key order, on the thread that runs the job. */
    public VerifyJob onDifference(Consumer<RowDifference> consumer) {
        return new VerifyJob(context(), source, target, file, options, rows, ignored, requireNonNull(consumer));
    }

    @Override
    VerifyJob with(JobContext changed) {
        return new VerifyJob(changed, source, target, file, options, rows, ignored, onDifference);
    }

    @Override
    Result execute() throws IOException {
        try (VerifyRun run = new VerifyRun(context(), rows, ignored)) {
            if (target != null) {
                run.readTarget(target);
            } else {
                run.readTarget(options.of(requireNonNull(file)));
            }
            run.readSource(source);
            VerifyRun.Counts counts = run.compare(onDifference);
            return new Totals(counts.equal(), counts.different());
        }
    }
}
