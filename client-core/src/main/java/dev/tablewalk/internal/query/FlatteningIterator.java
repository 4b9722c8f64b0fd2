package dev.tablewalk.internal.query;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The items of a run of lists, stepping over empty ones. After a failure, the next call asks for the same list again. */
final class FlatteningIterator<T> implements Iterator<T> {
    private final Supplier<@Nullable List<T>> lists;
    private Iterator<T> current = Collections.emptyIterator();

    /** The supplier gives null at the end, as often as it is asked. */
    FlatteningIterator(Supplier<@Nullable List<T>> lists) {
        this.lists = lists;
    }

    @Override
    public boolean hasNext() {
        while (!current.hasNext()) {
            // Lets go of the old page before the new one arrives.
            current = Collections.emptyIterator();
            List<T> list = lists.get();
            if (list == null) return false;
            current = list.iterator();
        }
        return true;
    }

    @Override
    public T next() {
        if (!hasNext()) throw new NoSuchElementException();
        return current.next();
    }
}
