package dev.tablewalk.mapper;

import dev.tablewalk.BulkWriter;
import dev.tablewalk.mapper.internal.write.ObjectWriter;
import dev.tablewalk.model.BulkWriteException;
import dev.tablewalk.model.TableException;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes any number of objects in transactions, many at a time. Each write means what the {@link MappedTable} method of its name
 * does, so kinds are respected and copies stay in step. Thread-safe.
 *
 * <p>It buffers, retries and reports as a {@link BulkWriter} does. Where a single write would read its row first, it reads a batch's
 * rows together; an upsert is first tried as an insert, so loading new rows needs no reads.
 *
 * <pre>{@code
 * try (MappedBulkWriter<Order> out = orders.bulkWriter()) {
 *     imported.forEach(out::upsert);
 * }
 * }</pre>
 */
public final class MappedBulkWriter<T> implements AutoCloseable {
    private final ObjectWriter<T> objects;
    private final BulkWriter out;
    private final @Nullable BiConsumer<? super T, TableException> onFailure;

    MappedBulkWriter(
            ObjectWriter<T> objects, BulkWriter out, @Nullable BiConsumer<? super T, TableException> onFailure) {
        this.objects = objects;
        this.out = out;
        this.onFailure = onFailure;
    }

    /** See {@link MappedTable#insert}. */
    public void insert(T object) {
        write(MappedWrite.insert(object));
    }

    /** See {@link MappedTable#upsert}. */
    public void upsert(T object) {
        write(MappedWrite.upsert(object));
    }

    /** See {@link MappedTable#overwrite}.  */
    public void overwrite(T object) {
        write(MappedWrite.overwrite(object));
    }

    /**
     * Takes a write of any kind. It blocks while the buffer is full.
     *
     * @throws IllegalArgumentException if the object cannot be stored
     * @throws BulkWriteException if the writer has given up
     */
    public void write(MappedWrite<? extends T> write) {
        T object = write.object;
        BiConsumer<? super T, TableException> handler = onFailure;
        objects.submit(out, write.action, object, handler == null ? null : cause -> handler.accept(object, cause));
    }

    /**
     * Returns when every write taken so far was applied or has failed.
     *
     * @throws BulkWriteException with the failures that no handler took
     */
    public void flush() {
        out.flush();
    }

    /** How many writes were applied. */
    public long written() {
        return out.written();
    }

    /** How many failed, or have an unknown outcome. */
    public long failed() {
        return out.failed();
    }

    /** Flushes, and takes no more. */
    @Override
    public void close() {
        out.close();
    }

    /** See {@link BulkWriter#abort()}. */
    public void abort() {
        out.abort();
    }
}
