package dev.tablewalk.transfer.internal.job;

import dev.tablewalk.Query;
import dev.tablewalk.internal.concurrent.Platform;
import dev.tablewalk.internal.concurrent.RateLimiter;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.Page;
import dev.tablewalk.transfer.TransferReason;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.SortedRows;
import java.util.Iterator;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A sorted table's rows, through an ordered loop. It needs no temporary disk space. */
final class TableRows implements SortedRows {
    /** A diff has two of these and a bulk writer, and must fit a heap of 256 MiB. */
    private static final long BUFFER_BYTES = 40L * 1024 * 1024;

    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private final JobContext context;
    private final Stream<Entity> stream;
    private final Iterator<Entity> rows;
    private @Nullable EntityKey last;

    private @Nullable Thread reader;
    private boolean interrupted;
    private boolean closed;

    /** {@code requests} is this side's share of the job's parallelism. */
    TableRows(JobContext context, Query<Entity> query, int requests) {
        this.context = context;
        Throughput pace = context.throughput();
        Query<Entity> sized =
                query.maxBufferedBytes(BUFFER_BYTES).pageSize((int) Math.min(pace.pageSize(), pace.rowsPerSecond()));
        if (pace.rowsPerSecond() == RateLimiter.UNLIMITED) {
            stream = sized.parallelism(requests).stream();
            rows = stream.iterator();
        } else {
            // A parallel loop would fill its buffer at full speed.
            stream = Stream.empty();
            rows = paced(sized.pages().iterator(), pace);
        }
        watch();
    }

    private static Iterator<Entity> paced(Iterator<Page<Entity>> pages, Throughput pace) {
        RateLimiter rate = new RateLimiter(Platform.SYSTEM, (double) pace.rowsPerSecond());
        return Stream.generate(() -> {
                    rate.awaitStart((int) Math.min(pace.pageSize(), pace.rowsPerSecond()));
                    return pages.hasNext() ? Optional.of(pages.next()) : Optional.<Page<Entity>>empty();
                })
                .takeWhile(Optional::isPresent)
                .flatMap(page -> page.orElseThrow().rows().stream())
                .iterator();
    }

    /** A loop has no condition for cancelling, and may wait long for a silent server. An interrupt ends that. */
    private synchronized void watch() {
        if (closed) return;
        if (reader != null && context.cancelled().getAsBoolean()) {
            interrupted = true;
            reader.interrupt();
        }
        Platform.SYSTEM.schedule(POLL_NANOS, this::watch);
    }

    @Override
    public @Nullable Entity next() {
        Entity row;
        setReader(Thread.currentThread());
        try {
            row = rows.hasNext() ? rows.next() : null;
        } finally {
            setReader(null);
        }
        if (row == null) return null;
        if (last != null && row.key().compareTo(last) <= 0) {
            throw new JobProblem(
                    TransferReason.NOT_SORTED,
                    "The endpoint returned row " + row.key() + " after " + last + ", so it does not sort by key");
        }
        last = row.key();
        return row;
    }

    private synchronized void setReader(@Nullable Thread thread) {
        reader = thread;
        if (!interrupted) return;
        Thread.interrupted();
        throw new CancellationException("The job was cancelled");
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        stream.close();
    }
}
