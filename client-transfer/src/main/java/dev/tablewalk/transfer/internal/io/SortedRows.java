package dev.tablewalk.transfer.internal.io;

import dev.tablewalk.model.Entity;
import java.io.Closeable;
import java.io.IOException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Rows in key order, read once. A failure is thrown, and never looks like the end. */
public interface SortedRows extends Closeable {
    /** The next row, or null after the last. */
    @Nullable
    Entity next() throws IOException;

    @Override
    default void close() throws IOException {}

    static SortedRows none() {
        return () -> null;
    }

    default SortedRows filter(Predicate<Entity> test) {
        SortedRows all = this;
        return new SortedRows() {
            @Override
            public @Nullable Entity next() throws IOException {
                Entity row = all.next();
                while (row != null && !test.test(row)) row = all.next();
                return row;
            }

            @Override
            public void close() throws IOException {
                all.close();
            }
        };
    }
}
