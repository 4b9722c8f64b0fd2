package dev.tablewalk.mapper;

import dev.tablewalk.mapper.internal.write.ObjectBatcher;
import dev.tablewalk.model.BulkWriteException;

/**
 * Writes any number of objects in transactions, many at a time. Each write means what the {@link MappedTable} method of its name
 * does, so kinds are respected and copies stay in step. Thread-safe.
 *
 * <p>Writes to one row keep their order. A write waits until its partition has enough for a transaction, or until {@link #flush()}
 * or {@link #close()}. Where a single write would read its row first, so does this, with one request for each row.
 *
 * <pre>{@code
 * try (MappedBulkWriter<Order> out = orders.bulkWriter()) {
 *     imported.forEach(out::upsert);
 * }
 * }</pre>
 */
public final class MappedBulkWriter<T> implements AutoCloseable {
    private final ObjectBatcher<T> batcher;

    MappedBulkWriter(ObjectBatcher<T> batcher) {
        this.batcher = batcher;
    }

    /** See {@link MappedTable#insert}. */
    public void insert(T object) {
        write(MappedWrite.insert(object));
    }

    /** See {@link MappedTable#upsert}. */
    public void upsert(T object) {
        write(MappedWrite.upsert(object));
    }

    /** See {@link MappedTable#overwrite}. It is the quickest way to load rows, since a null field needs no read. */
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
        batcher.add(write.action, write.object);
    }

    /**
     * Returns when every write taken so far was applied or has failed.
     *
     * @throws BulkWriteException with the failures that no handler took
     */
    public void flush() {
        batcher.flush();
    }

    /** How many writes were applied. */
    public long written() {
        return batcher.written();
    }

    /** How many failed, or have an unknown outcome. */
    public long failed() {
        return batcher.failed();
    }

    /** Flushes, and takes no more. */
    @Override
    public void close() {
        batcher.close();
    }
}
