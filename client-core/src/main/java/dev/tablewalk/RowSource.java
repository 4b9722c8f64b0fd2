package dev.tablewalk;

import dev.tablewalk.internal.transport.Token;
import dev.tablewalk.model.Entity;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One reading of a query's rows. After a failure, the next call tries the same place again. */
interface RowSource {
    /** A place in the results: a token, or null for the start, and how many rows after it were already handed out. */
    record Position(@Nullable Token token, int skip) {
        static final Position START = new Position(null, 0);
    }

    /** Some rows, perhaps none, and the place after them, or null at the end. */
    record Slice(List<Entity> rows, @Nullable Position next) {}

    /** {@code wanted} is all that the reader may still take: no more is returned, or fetched ahead. */
    Slice next(long wanted);

    /** Cancels what was fetched ahead. */
    void close();
}
