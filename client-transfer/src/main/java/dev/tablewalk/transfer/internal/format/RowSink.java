package dev.tablewalk.transfer.internal.format;

import dev.tablewalk.model.Entity;
import java.io.Closeable;
import java.io.IOException;

/** One format's writer. Not thread-safe. */
public interface RowSink extends Closeable {
    void write(Entity row);

    /** Writes what it has held back. A sink that is closed without this leaves only some of the rows. */
    default void finish() throws IOException {}

    @Override
    default void close() throws IOException {}
}
