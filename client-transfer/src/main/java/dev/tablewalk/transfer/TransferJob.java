package dev.tablewalk.transfer;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.Query;
import dev.tablewalk.model.BulkWriteException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.spi.Limits;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.job.JobContext;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.commons.io.function.IOSupplier;

/**
 * The settings that all jobs share. A job is immutable and thread-safe: each setting returns a changed copy, and nothing
 * happens until {@link #run()}.
 *
 * @param <J> the job's own class
 * @param <R> its result
 */
public abstract class TransferJob<J extends TransferJob<J, R>, R> {
    static final JobContext DEFAULTS = JobContext.telling(ListenerEvents.NONE);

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
        return with(context.with(context.settings().withParallelism(requests)));
    }

    /** Reads and writes at most this many rows a second, to leave capacity for other programs. Unlimited by default. */
    public final J maxRowsPerSecond(long rows) {
        return with(context.with(context.settings().withMaxRowsPerSecond(rows)));
    }

    /** Says that nobody else uses the account; see {@link Query#flatOut()}. */
    public final J flatOut() {
        return with(context.with(context.settings().goingFlatOut()));
    }

    /** The most rows in one reply, when a table is read. The default is 1,000, which is also the most. Pages of large rows shrink by themselves. */
    public final J pageSize(int rows) {
        return with(context.withPageSize(Limits.inRange("pageSize", rows, 1, Limits.MAX_PAGE_ROWS)));
    }

    /** Hears of progress and notices. */
    public final J listener(TransferListener listener) {
        return with(context.with(new ListenerEvents(requireNonNull(listener), events().onProgress())));
    }

    /** Hears of progress alone; see {@link TransferListener#onProgress}. */
    public final J onProgress(Consumer<TransferListener.Progress> listener) {
        return with(context.with(new ListenerEvents(events().listener(), requireNonNull(listener))));
    }

    private ListenerEvents events() {
        return (ListenerEvents) context.events();
    }

    /** The most that the rows which are being read and written may weigh together. The default is 96 MiB, which suits a heap of 256 MiB. */
    public final J maxBufferedBytes(long bytes) {
        return with(context.with(context.settings().withMaxBufferedBytes(bytes)));
    }

    /** Is asked often while the job runs. Once it says yes, the job saves its checkpoint and throws {@link CancellationException}. If the service is not taking its writes just then, the earlier checkpoint stands. */
    public final J cancelWhen(BooleanSupplier condition) {
        return with(context.with(context.settings().withCancellation(condition)));
    }

    /**
     * Runs the job, and blocks until it ends.
     *
     * @throws TransferException if a file, a checkpoint or a row is at fault
     * @throws TableException if the service fails
     * @throws IllegalArgumentException if the settings contradict each other
     */
    public final R run() {
        Path undoPath = context.keeping().undoPath();
        if (undoPath == null) return translatingFailures(context, this::execute);
        try (UndoLog log = UndoLog.at(undoPath)) {
            R result = logging(log).run();
            log.finish();
            return result;
        }
    }

    final J logging(Path undoLog) {
        return with(context.with(context.keeping().loggingTo(local(undoLog))));
    }

    final J logging(UndoLog log) {
        return with(context.with(context.keeping().loggingTo(log.file)));
    }

    final J keepingTimestamp(String property) {
        return with(context.with(context.keeping().timestampIn(property)));
    }

    static <T> T translatingFailures(JobContext context, IOSupplier<T> action) {
        try {
            return action.get();
        } catch (IOException | RuntimeException e) {
            if (e instanceof BulkWriteException && context.settings().isCancelled()) {
                // The writer was waiting for the service, and gave up because of the cancellation.
                throw (CancellationException) new CancellationException("The job was cancelled").initCause(e);
            }
            JobProblem problem = JobProblem.behind(e);
            // Only an unchecked exception can have no problem behind it.
            if (problem == null) throw (RuntimeException) e;
            throw new TransferException(
                    ListenerEvents.published(problem.reason()), context.describe(problem), problem.getCause());
        }
    }
}
