package dev.tablewalk.mapper.internal.upkeep;

import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.Table;
import dev.tablewalk.mapper.internal.model.IndexMapping;
import dev.tablewalk.mapper.internal.model.SchemaMapping;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.TableNotFoundException;
import dev.tablewalk.spi.IndexEntry;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares rows with their index entries, and mends those. Thread-safe. */
record EntryAudit(Table table, SchemaMapping<?> schema) {
    /** The entries that these rows should have, in the indexes that pass the test. */
    Map<IndexEntry, IndexMapping> wanted(List<Entity> rows, Predicate<IndexMapping> chosen) {
        Map<IndexEntry, IndexMapping> entries = new LinkedHashMap<>();
        for (Entity row : rows) {
            for (IndexMapping index : schema.mappingOf(row).indexes()) {
                if (chosen.test(index)) index.entriesOf(row).forEach(entry -> entries.put(entry, index));
            }
        }
        return entries;
    }

    /** Those that do not name their row. Each comes with the row that has its unique value instead, or else with its own. */
    Map<IndexEntry, EntityKey> missing(Collection<IndexEntry> entries) {
        Map<EntityKey, Entity> stored = new HashMap<>();
        for (boolean markers : List.of(true, false)) {
            List<EntityKey> keys = entries.stream()
                    .filter(entry -> entry.isMarker() == markers)
                    .map(IndexEntry::key)
                    .toList();
            try {
                stored.putAll((markers ? table : table.indexTable()).getAll(keys));
            } catch (TableNotFoundException neverBuilt) {
                // Then they are all missing.
            }
        }
        Map<IndexEntry, EntityKey> missing = new LinkedHashMap<>();
        for (IndexEntry entry : entries) {
            EntityKey owner = Optional.ofNullable(stored.get(entry.key()))
                    .map(IndexEntry::ownerOf)
                    .orElse(null);
            if (!entry.row().equals(owner)) missing.put(entry, requireNonNullElse(owner, entry.row()));
        }
        return stillSo(missing);
    }

    /** Writes the entries. Returns those whose unique value another row has, with that row. */
    Map<IndexEntry, EntityKey> claim(Collection<IndexEntry> entries) {
        return stillSo(table.indexStore().claim(List.copyOf(entries)));
    }

    /** A row may have given up its value since it was scanned. If the row beside it has, that becomes its own. */
    private Map<IndexEntry, EntityKey> stillSo(Map<IndexEntry, EntityKey> found) {
        Map<EntityKey, Entity> rows =
                table.getAll(Stream.concat(found.keySet().stream().map(IndexEntry::row), found.values().stream())
                        .toList());
        Map<IndexEntry, EntityKey> confirmed = new LinkedHashMap<>();
        found.forEach((entry, other) -> {
            if (holds(entry, rows.get(entry.row()))) {
                confirmed.put(entry, holds(entry, rows.get(other)) ? other : entry.row());
            }
        });
        return confirmed;
    }

    private static boolean holds(IndexEntry entry, @Nullable Entity row) {
        return row != null && entry.heldBy().test(row);
    }

    /** Of some stored entries, those whose row lacks the value, with their ETags. */
    Map<IndexEntry, String> stale(IndexMapping index, List<Entity> stored) {
        Map<IndexEntry, String> entries = new LinkedHashMap<>();
        for (Entity entry : stored) {
            EntityKey owner = IndexEntry.ownerOf(entry);
            if (owner != null) {
                entries.put(index.entry(entry.key(), owner), entry.etag().orElseThrow());
            }
        }
        Map<EntityKey, Entity> rows = table.getAll(
                entries.keySet().stream().map(IndexEntry::row).toList(),
                index.columns().toArray(String[]::new));
        entries.keySet().removeIf(entry -> holds(entry, rows.get(entry.row())));
        return entries;
    }
}
