package dev.tablewalk.transfer.internal.diff;

import dev.tablewalk.Query;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Reason;
import dev.tablewalk.transfer.internal.io.SortedRows;
import java.util.Iterator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A sorted table's rows, through an ordered loop. It needs no temporary disk space. */
public final class TableRows implements SortedRows {
    private final Stream<Entity> stream;
    private final Iterator<Entity> rows;
    private @Nullable EntityKey last;

    public TableRows(Query<Entity> query) {
        stream = query.stream();
        rows = stream.iterator();
    }

    @Override
    public @Nullable Entity next() {
        if (!rows.hasNext()) return null;
        Entity row = rows.next();
        if (last != null && row.key().compareTo(last) <= 0) {
            throw new JobProblem(
                    Reason.NOT_SORTED,
                    "The endpoint returned row " + row.key() + " after " + last + ", so it does not sort by key");
        }
        last = row.key();
        return row;
    }

    @Override
    public void close() {
        stream.close();
    }
}
