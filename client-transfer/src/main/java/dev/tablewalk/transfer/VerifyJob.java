package dev.tablewalk.transfer;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.Table;
import dev.tablewalk.transfer.internal.diff.DiffSide;
import dev.tablewalk.transfer.internal.job.JobContext;
import dev.tablewalk.transfer.internal.job.RowBounds;
import dev.tablewalk.transfer.internal.reshape.RowShape;
import dev.tablewalk.transfer.internal.verify.VerifyRun;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Compares a source with a target, each of which is a table, a file or a backup. Types count, and Timestamps do not. Tables and
 * backups are compared as they are read. A file, or a table without order, is sorted in temporary files first.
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

    /** A file's side depends on how it is to be read. */
    private final Function<ReadOptions, DiffSide> source;

    private final Function<ReadOptions, DiffSide> target;
    private final ReadOptions options;
    private final RowBounds rows;
    private final List<String> ignored;
    private final Consumer<RowDifference> onDifference;

    private VerifyJob(
            JobContext context,
            Function<ReadOptions, DiffSide> source,
            Function<ReadOptions, DiffSide> target,
            ReadOptions options,
            RowBounds rows,
            List<String> ignored,
            Consumer<RowDifference> onDifference) {
        super(context);
        this.source = source;
        this.target = target;
        this.options = options;
        this.rows = rows;
        this.ignored = ignored;
        this.onDifference = onDifference;
    }

    /** Compares two tables, which must be different ones. */
    public static VerifyJob of(Table source, Table target) {
        return start(side(source), side(target));
    }

    /** Compares a table with a file. A row of the file that cannot be read ends the job. */
    public static VerifyJob of(Table source, Path file) {
        return start(side(source), side(file));
    }

    /** Compares a file with a table. */
    public static VerifyJob of(Path file, Table target) {
        return start(side(file), side(target));
    }

    /** Compares two files, which may be of different formats. */
    public static VerifyJob of(Path source, Path target) {
        return start(side(source), side(target));
    }

    /** Compares a table with a backup, and so checks all the files that a restore needs. */
    public static VerifyJob of(Table source, Backup backup) {
        DiffSide side = backup.side();
        return start(side(source), options -> side);
    }

    private static Function<ReadOptions, DiffSide> side(Table table) {
        DiffSide side = new DiffSide.OfTable(requireNonNull(table));
        return options -> side;
    }

    private static Function<ReadOptions, DiffSide> side(Path file) {
        Path checked = local(file);
        return options -> new DiffSide.OfFile(options.of(checked));
    }

    private static VerifyJob start(Function<ReadOptions, DiffSide> source, Function<ReadOptions, DiffSide> target) {
        return new VerifyJob(
                DEFAULTS, source, target, ReadOptions.defaults(), RowBounds.ALL, List.of(), difference -> {});
    }

    /** Only these rows. Between two tables, an age or a Timestamp goes by the source's. It does not apply to a file. */
    public VerifyJob rows(RowSelection selection) {
        return new VerifyJob(context(), source, target, options, selection.bounds(), ignored, onDifference);
    }

    /** Compares the source as this template would make it, as after a sync or an import with new keys. Rows that get the same keys are differences. */
    public VerifyJob template(RowTemplate template) {
        RowShape shape = template.shape();
        return new VerifyJob(
                context(),
                reading -> source.apply(reading).shaped(shape, false),
                target,
                options,
                rows,
                ignored,
                onDifference);
    }

    /** How to read the files. */
    public VerifyJob readOptions(ReadOptions changed) {
        return new VerifyJob(context(), source, target, requireNonNull(changed), rows, ignored, onDifference);
    }

    /** Leaves these properties out of the comparison. */
    public VerifyJob ignore(List<String> properties) {
        return new VerifyJob(context(), source, target, options, rows, List.copyOf(properties), onDifference);
    }

    /** Takes each difference, in key order, on the thread that runs the job. */
    public VerifyJob onDifference(Consumer<RowDifference> consumer) {
        return new VerifyJob(context(), source, target, options, rows, ignored, requireNonNull(consumer));
    }

    @Override
    VerifyJob with(JobContext changed) {
        return new VerifyJob(changed, source, target, options, rows, ignored, onDifference);
    }

    @Override
    Result execute() throws IOException {
        VerifyRun.Totals run = new VerifyRun(
                        source.apply(options), target.apply(options), rows, ignored, FoundDifference.to(onDifference))
                .run(context());
        return new Totals(run.equal(), run.different());
    }
}
