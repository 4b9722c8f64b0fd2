package dev.tablewalk;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.internal.bulk.BulkDispatcher;
import dev.tablewalk.internal.bulk.BulkProgress;
import dev.tablewalk.internal.bulk.BulkSettings;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.model.BulkWriteException;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Pace;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.Waiting;
import dev.tablewalk.model.Write;
import dev.tablewalk.model.WriteFailure;
import dev.tablewalk.spi.JobSettings;
import dev.tablewalk.spi.PlannedWrite;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes any number of rows, given in any order, as concurrent batches. Thread-safe. Writes to one row keep their order;
 * nothing else is ordered or atomic. A call blocks while the buffer is full.
 *
 * <p>Every write that it takes is either applied or reported: to the {@link Builder#onFailure handler}, or else by
 * {@link BulkWriteException} from each later {@link #flush()} and {@link #close()}. One bad row does not fail its
 * neighbours. A writer that holds rows keeps the JVM alive, and sends them before the JVM exits or its service closes.
 *
 * <p>It waits out throttling and outages. If the retry policy's deadline passes with no batch succeeding, it gives up for good:
 * every write that it holds is reported, and it takes no more.
 *
 * <p>The order of one row's writes has one exception. An attempt that got no reply may still be applied later, after the writes
 * that followed it. Use conditional writes where that matters.
 *
 * <pre>{@code
 * try (BulkWriter out = books.bulk().build()) {
 *     for (Entity book : imported) out.upsert(book);
 * }
 * }</pre>
 */
public final class BulkWriter implements AutoCloseable {
    /** How far a writer has come. Immutable. */
    public interface Progress {
        /** The writes applied so far. */
        long written();

        /** The writes reported as failed so far. */
        long failed();

        /** The writes that are buffered or in flight. */
        long pending();

        /** Present while the writer is waiting out trouble. */
        Optional<Waiting> waiting();

        /** How fast the jobs of its service are going, and what holds them. */
        default Pace pace() {
            return new Pace(0, Pace.Limit.NONE);
        }
    }

    private record Counts(long written, long failed, long pending, Optional<Waiting> waiting, Pace pace)
            implements Progress {}

    private final BulkDispatcher dispatcher;

    private BulkWriter(BulkDispatcher dispatcher) {
        this.dispatcher = dispatcher;
    }

    BulkDispatcher dispatcher() {
        return dispatcher;
    }

    /** See {@link Table#insert}. */
    public void insert(Entity entity) {
        write(Write.insert(entity));
    }

    /** See {@link Table#upsert}. */
    public void upsert(Entity entity) {
        write(Write.upsert(entity));
    }

    /** See {@link Table#upsertMerge}. */
    public void upsertMerge(Entity entity) {
        write(Write.upsertMerge(entity));
    }

    /** See {@link Table#replace}. */
    public void replace(Entity entity) {
        write(Write.replace(entity));
    }

    /** See {@link Table#merge}. */
    public void merge(Entity entity) {
        write(Write.merge(entity));
    }

    /** See {@link Table#delete(Entity)}. */
    public void delete(Entity entity) {
        write(Write.delete(entity));
    }

    /**
     * Takes a write of any kind. If this throws, the write was not taken.
     *
     * @throws BulkWriteException if going on is pointless: the table is missing, the writer has given up, the handler threw,
     *     or 1,000 failures or 32 MiB of them have met no handler
     */
    public void write(Write write) {
        dispatcher.write(PlannedWrite.of(write), write, null);
    }

    /**
     * For Tablewalk's own modules. Takes a write that is planned from its row. A failure is reported as one of {@code asked}, and
     * goes to {@code onFailure} if that is given.
     *
     * @hidden
     */
    @SuppressWarnings({"exports", "InvalidBlockTag"})
    public void submit(PlannedWrite write, Write asked, @Nullable Consumer<TableException> onFailure) {
        dispatcher.write(write, asked, onFailure);
    }

    /**
     * Waits until every write taken so far is applied or reported.
     *
     * @throws BulkWriteException if any write, ever, failed without a handler
     */
    public void flush() {
        dispatcher.flush();
    }

    /** Flushes, and takes no more writes. If the thread is interrupted, the writes not yet sent are reported as failed. */
    @Override
    public void close() {
        dispatcher.close();
    }

    /** Sends nothing more, and waits for the requests that are under way. The writes that it still holds fail as not sent. */
    public void abort() {
        dispatcher.abort();
    }

    /** The writes applied so far. */
    public long written() {
        return dispatcher.progress().written();
    }

    /** The writes reported as failed so far. */
    public long failed() {
        return dispatcher.progress().failed();
    }

    /** Settings for a {@link BulkWriter}. */
    public static final class Builder {
        private final TableApi api;
        private final String table;
        private JobSettings job = JobSettings.DEFAULTS;
        private Duration maxDelay = Duration.ofSeconds(5);
        private @Nullable Consumer<WriteFailure> onFailure;
        private Consumer<BulkProgress> onProgress = progress -> {};

        Builder(TableApi api, String table) {
            this.api = api;
            this.table = table;
        }

        /** The most requests in flight. The default is 32. Requests are spaced out while the service throttles. */
        public Builder parallelism(int requests) {
            job = job.withParallelism(requests);
            return this;
        }

        /**
         * The buffer's size in encoded bytes; the heap needs up to three times that. The default is 32 MiB. Batches fill
         * up only if it has room for 100 rows of each partition that is being written.
         */
        public Builder maxBufferedBytes(long bytes) {
            job = job.withMaxBufferedBytes(bytes);
            return this;
        }

        /** Writes at most this many rows a second, to leave capacity for other programs. Unlimited by default. */
        public Builder maxRowsPerSecond(long rows) {
            job = job.withMaxRowsPerSecond(rows);
            return this;
        }

        /** Says that nobody else uses the account; see {@link Query#flatOut()}. */
        public Builder flatOut() {
            job = job.goingFlatOut();
            return this;
        }

        /** About how long a batch that is not full waits for more rows. The default is 5 seconds. */
        public Builder maxDelay(Duration delay) {
            if (delay.isNegative() || delay.toDays() > 0) {
                throw new IllegalArgumentException("maxDelay must be from zero to a day, not " + delay);
            }
            maxDelay = delay;
            return this;
        }

        /**
         * Takes each failed write, one at a time, on the writer's threads; flush and close then do not throw for it. It
         * may write again. If it throws, that failure and all later ones count as unhandled.
         */
        public Builder onFailure(Consumer<WriteFailure> handler) {
            onFailure = requireNonNull(handler);
            return this;
        }

        /** Hears of every batch that ends, and about once a second of trouble that is being waited out. Calls come one at a time and hold up the writer, so they must be quick, and must not wait for a lock that is held around calls to the writer. If it throws, the writer gives up. */
        public Builder onProgress(Consumer<Progress> listener) {
            requireNonNull(listener);
            onProgress = now ->
                    listener.accept(new Counts(now.written(), now.failed(), now.pending(), now.waiting(), now.pace()));
            return this;
        }

        /**
         * Stops the writer from waiting out trouble, as at a shutdown. Once the condition says yes and no batch has ended for two
         * seconds, the writer gives up. One that is making progress goes on.
         */
        public Builder cancelWhen(BooleanSupplier condition) {
            job = job.withCancellation(condition);
            return this;
        }

        /** The writer. */
        public BulkWriter build() {
            return new BulkWriter(
                    new BulkDispatcher(api, table, new BulkSettings(job, maxDelay, onFailure, onProgress)));
        }
    }
}
