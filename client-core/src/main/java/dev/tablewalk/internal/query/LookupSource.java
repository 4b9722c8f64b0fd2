package dev.tablewalk.internal.query;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.internal.concurrent.Tasks;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.TableNotFoundException;
import dev.tablewalk.spi.Lookup;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** A lookup's rows, in two round trips for each page: one for the entries, and one for the rows. The index's record is read beside the first. */
final class LookupSource implements RowSource {
    private final QuerySpec spec;
    private final Pager.Position start;
    private final LookupReader reader;
    private final RowSource entries;
    private boolean checked;

    /** Takes over if the entries cannot be trusted. */
    private @Nullable RowSearch search;

    /** Kept until its rows have been read, so that asking again after a failure cannot step over them. */
    private @Nullable Slice pending;

    private final Map<EntityKey, Entity> entryOfRow = new HashMap<>();

    LookupSource(QuerySpec spec, Pager.Position start) {
        this.spec = spec;
        this.start = start;
        reader = new LookupReader(spec, 1);
        entries = RowSource.withCursors(spec.entries(), start);
    }

    @Override
    public Slice next(TableApi api, long wanted) {
        if (!checked) check(api, wanted);
        if (search != null) return search.next(api, wanted);
        Slice slice = entries(api, wanted);
        Map<Entity, Entity> rows = reader.resolve(api, slice.rows());
        pending = null;
        entryOfRow.clear();
        rows.forEach((entry, row) -> entryOfRow.put(row.key(), entry));
        return new Slice(List.copyOf(rows.values()), slice.next());
    }

    private Slice entries(TableApi api, long wanted) {
        if (pending == null) pending = entries.next(api, reader.pageSize(wanted));
        return pending;
    }

    /** A cursor goes on in the way that it began, since a search and the service cannot read each other's tokens. */
    private void check(TableApi api, long wanted) {
        if (RowSearch.made(start)) {
            search = new RowSearch(
                    spec,
                    requireNonNull(spec.selection().lookup())
                            .fallback(List.of())
                            .orElseThrow(),
                    start);
        } else {
            FutureTask<Optional<Lookup.Fallback>> asked = new FutureTask<>(() -> reader.fallback(api));
            api.platform().shared().execute(asked);
            try {
                entries(api, wanted);
            } catch (TableNotFoundException e) {
                // The lookup says more clearly that its index was never made.
                Tasks.await(asked);
                throw e;
            } catch (RuntimeException e) {
                asked.cancel(true);
                throw e;
            }
            Optional<Lookup.Fallback> fallback = Tasks.await(asked);
            if (fallback.isPresent() && (start.equals(Pager.Position.START) || spec.merge() != null)) {
                search = new RowSearch(spec, fallback.get(), start);
            }
        }
        checked = true;
    }

    @Override
    public Pager.@Nullable Position after(Entity row) {
        return search != null ? search.after(row) : entries.after(requireNonNull(entryOfRow.get(row.key())));
    }

    @Override
    public void close() {
        entries.close();
    }
}
