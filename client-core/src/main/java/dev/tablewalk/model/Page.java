package dev.tablewalk.model;

import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Some rows of a query, and the place after them. Immutable. */
public final class Page<T> implements Iterable<T> {
    private final List<T> rows;
    private final @Nullable Cursor next;

    private Page(List<T> rows, @Nullable Cursor next) {
        this.rows = rows;
        this.next = next;
    }

    /** A page of your own, as for a test double. */
    public static <T> Page<T> of(List<? extends T> rows, @Nullable Cursor next) {
        return new Page<>(List.copyOf(rows), next);
    }

    /** The rows. */
    public List<T> rows() {
        return rows;
    }

    /** Where to go on, or empty at the end. The service cannot look ahead, so what follows may prove to be nothing. */
    public Optional<Cursor> next() {
        return Optional.ofNullable(next);
    }

    /** The same as {@link #rows()}, under the name that JSON libraries look for. */
    public List<T> getRows() {
        return rows;
    }

    /** The text of the {@link #next()} cursor, or null at the end. So a page that a controller returns becomes {@code {"rows": [...], "next": "..."}}. */
    public @Nullable String getNext() {
        return next == null ? null : next.encode();
    }

    @Override
    public Iterator<T> iterator() {
        return rows.iterator();
    }

    @Override
    public String toString() {
        return "Page of " + rows.size() + (next == null ? " rows, the last" : " rows");
    }
}
