package dev.tablewalk.mapper.internal.query;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.mapper.internal.model.ClassMapping;
import dev.tablewalk.mapper.internal.model.CopyMapping;
import dev.tablewalk.mapper.internal.model.IndexRecords;
import dev.tablewalk.mapper.internal.model.SchemaMapping;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityDataException;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.Filter;
import dev.tablewalk.spi.CopyRows;
import dev.tablewalk.spi.IndexRecord;
import dev.tablewalk.spi.Lookup;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A lookup by the keys of copies. Until a build has shown that every row has its copy, the rows themselves are searched. */
public final class CopyLookup implements Lookup, Lookup.Fallback {
    private final String table;
    private final SchemaMapping<?> schema;
    private final String name;
    private final List<?> fixed;
    private final @Nullable BiConsumer<Entity, EntityDataException> badRows;
    private final Runnable onSlowSearch;

    /** The kinds that have the copy. */
    private final List<ClassMapping> keepers;

    /** {@code fixed} are the values of the key's first fields. */
    public CopyLookup(
            String table,
            SchemaMapping<?> schema,
            String name,
            List<?> fixed,
            @Nullable BiConsumer<Entity, EntityDataException> badRows,
            Runnable onSlowSearch) {
        this.badRows = badRows;
        this.table = table;
        this.schema = schema;
        this.name = name;
        this.fixed = fixed;
        this.onSlowSearch = onSlowSearch;
        keepers = schema.mappings().stream()
                .filter(mapping -> mapping.copies().containsKey(name))
                .toList();
    }

    private CopyMapping copyOf(ClassMapping mapping) {
        return requireNonNull(mapping.copies().get(name));
    }

    @Override
    public String table() {
        return table;
    }

    @Override
    public boolean goesByCopies() {
        return true;
    }

    @Override
    public Set<String> columns() {
        Set<String> columns = new HashSet<>(Set.of(CopyRows.PROPERTY));
        for (ClassMapping mapping : keepers) {
            columns.addAll(copyOf(mapping).recipe().columns());
            if (mapping.kind() != null) columns.add(mapping.kind().property());
        }
        return columns;
    }

    @Override
    public @Nullable EntityKey rowOf(Entity entry) {
        String original = copyOf(keepers.get(0)).originalOf(entry.rowKey());
        return original == null ? null : new EntityKey(entry.partitionKey(), original);
    }

    @Override
    public boolean isEntryOf(Entity entry, Entity row) {
        return entry.rowKey().equals(entryKey(row));
    }

    @Override
    public Optional<Fallback> fallback(List<IndexRecord> records) {
        boolean ready = keepers.stream()
                .allMatch(mapping -> IndexRecords.isReady(IndexRecords.of(mapping, copyOf(mapping)), records));
        return ready ? Optional.empty() : Optional.of(this);
    }

    /** A row of no known kind is keyed as the first kind would key it, so that the query gets to report it. */
    @Override
    public @Nullable String entryKey(Entity row) {
        ClassMapping mapping = schema.mappings().stream()
                .filter(kind -> kind.owns(row))
                .findFirst()
                .orElse(keepers.get(0));
        try {
            return keepers.contains(mapping) ? mapping.copyKey(copyOf(mapping), row) : null;
        } catch (EntityDataException e) {
            if (badRows == null) throw e;
            badRows.accept(row, e);
            return null;
        } catch (IllegalArgumentException noKeyCanHoldIt) {
            return null;
        }
    }

    /** Other codecs than the usual ones may give one key to several values, so only the usual ones narrow the search. */
    @Override
    public Filter candidates() {
        Filter rows = CopyRows.originalsOnly();
        if (schema.isFamily()) return rows;
        ClassMapping only = keepers.get(0);
        CopyMapping copy = copyOf(only);
        rows = Filter.within("RowKey", only.rowKey().all()).map(rows::and).orElse(rows);
        FilterTranslator translator = new FilterTranslator(schema.type(), keepers, false);
        for (int i = 0; i < fixed.size() && !copy.recipe().needsItsClass(); i++) {
            if (fixed.get(i) instanceof Double) continue;
            rows = rows.and(
                    translator.stored(Filter.eq(copy.layout().fields().get(i).name(), fixed.get(i))));
        }
        return rows;
    }

    @Override
    public void requireEntry(Entity row) {
        if (!CopyRows.keysOf(CopyRows.listedIn(row)).contains(entryKey(row))) {
            throw new IllegalStateException("Row " + row.key() + " lacks its copy " + name
                    + ", so a scan of the copies would miss it. Run indexes().build(), or read the lookup in a loop");
        }
    }

    @Override
    public void onSlowSearch() {
        onSlowSearch.run();
    }
}
