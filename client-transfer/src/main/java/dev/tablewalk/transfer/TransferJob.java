package dev.tablewalk.transfer;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.internal.concurrent.Tasks;
import dev.tablewalk.internal.limits.Arguments;
import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.model.BulkWriteException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.job.JobContext;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import org.apache.commons.io.function.IOSupplier;

/**
 * The settings that all jobs share. A job is immutable and thread-safe: each setting returns a changed copy, and nothing
 * happens until {@link #run()}.
 *
 * @param <J> the job's own class
 * @param <R> its result
 */
public abstract class TransferJob<J extends TransferJob<J, R>, R> {
    private final JobContext context;

    TransferJob(JobContext context) {
        this.context = context;
    }

    abstract J with(JobContext changed);

    abstract R execute() throws IOException;

    /** Jobs sync, lock and rename their files, which other file systems cannot be relied on for. */
    static Path local(Path path) {
        if (!path.getFileSystem().equals(FileSystems.getDefault())) {
            throw new IllegalArgumentException(path + " is not on the default file system; copy it there");
        }
        return path;
    }

    final JobContext context() {
        return context;
    }

    /** The most requests in flight. The default is 32. */
    public final J parallelism(int requests) {
        return with(context.with(context.throughput().withParallelism(Arguments.parallelism(requests))));
    }

    /** Reads and writes at most this many rows a second, to leave capacity for other programs. Unlimited by default. */
    public final J maxRowsPerSecond(long rows) {
        return with(context.with(context.throughput()
                .withRowsPerSecond(Arguments.inRange("maxRowsPerSecond", rows, 1, Long.MAX_VALUE))));
    }

    /** The most rows in one reply, when a table is read. The default is 1,000, which is also the most. Pages of large rows shrink by themselves. */
    public final J pageSize(int rows) {
        return with(context.with(context.throughput()
                .withPageSize(Arguments.inRange("pageSize", rows, 1, ServiceLimits.MAX_PAGE_ROWS))));
    }

    /** Hears of progress and notices. */
    public final J listener(TransferListener listener) {
        return with(context.with(requireNonNull(listener)));
    }

    /** Is asked often while the job runs. Once it says yes, the job saves its checkpoint and throws {@link CancellationException}. If the service is not taking its writes just then, the earlier checkpoint stands. */
    public final J cancelWhen(BooleanSupplier condition) {
        return with(context.cancelledBy(requireNonNull(condition)));
    }

    /**
     * Runs the job, and blocks until it ends.
     *
     * @throws TransferException if a file, a checkpoint or a row is at fault
     * @throws TableException if the service fails
     * @throws IllegalArgumentException if the settings contradict each other
     */
    public final R run() {
        return translatingFailures(context, this::execute);
    }

    static <T> T translatingFailures(JobContext context, IOSupplier<T> action) {
        try {
            return action.get();
        } catch (IOException | RuntimeException e) {
            if (e instanceof BulkWriteException && context.cancelled().getAsBoolean()) {
                // The writer was waiting for the service, and gave up because of the cancellation.
                throw (CancellationException) new CancellationException("The job was cancelled").initCause(e);
            }
            JobProblem problem = JobProblem.behind(e);
            if (problem == null) throw Tasks.rethrow(e);
            throw new TransferException(problem.reason(), context.describe(problem), problem.getCause());
        }
    }
}
