package dev.tablewalk.internal.query;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.spi.Lookup;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the rows that a lookup's entries name. One run of a query or a scan has one. Thread-safe. */
public final class LookupReader {
    /** All the rows of a page are asked for at once, so that they take one round trip. */
    private static final int MOST_ROWS = 100;

    private final QuerySpec spec;
    private final Lookup lookup;
    private final long share;

    /** The heap may take twice the budget, so until rows have been seen, each is taken to weigh half the most that it can. */
    private volatile long rowWeight = ServiceLimits.MAX_ENTITY_BYTES / 2;

    /** {@code pages} is how many are read at once. */
    public LookupReader(QuerySpec spec, int pages) {
        this.spec = spec;
        lookup = requireNonNull(spec.selection().lookup());
        share = spec.paging().maxBufferedBytes() / pages;
    }

    Optional<Lookup.Fallback> fallback(TableApi api) {
        return lookup.fallback(IndexCatalog.read(api, lookup.table()).orElse(List.of()));
    }

    /** For a scan, which can only go by the entries. Throws if it would miss a row. */
    public void requireEveryEntry() {
        fallback(spec.api()).ifPresent(fallback -> {
            try (QueryRun<Entity> rows = RowSearch.candidates(spec, fallback)) {
                rows.rows().forEachRemaining(row -> {
                    String entry = fallback.entryKey(row);
                    if (entry != null && spec.selection().rows().contains(entry)) fallback.requireEntry(row);
                });
            }
        });
    }

    /** How many entries to ask for next. */
    public int pageSize(long wanted) {
        return (int) Math.max(1, Math.min(Math.min(wanted, MOST_ROWS), share / rowWeight));
    }

    /** Each entry's row by the entry, in order, and without the entries that are out of date. */
    public Map<Entity, Entity> resolve(TableApi api, List<Entity> entries) {
        Map<Entity, EntityKey> named = new LinkedHashMap<>();
        for (Entity entry : entries) {
            EntityKey key = lookup.rowOf(entry);
            if (key != null) named.put(entry, key);
        }
        Map<EntityKey, Entity> rows = PointReads.getAll(
                api, lookup.table(), named.values(), spec.selection().check().select(), MOST_ROWS);
        // One page of small rows does not prove that the large ones are over.
        rows.values().stream()
                .mapToLong(Entity::size)
                .max()
                .ifPresent(size -> rowWeight = Math.max(size, rowWeight / 4));
        Map<Entity, Entity> found = new LinkedHashMap<>();
        named.forEach((entry, key) -> {
            Entity row = rows.get(key);
            if (row != null && lookup.isEntryOf(entry, row)) found.put(entry, row);
        });
        return found;
    }
}
