package dev.tablewalk.mapper.internal.query;

import dev.tablewalk.Query;
import dev.tablewalk.mapper.Kind;
import dev.tablewalk.mapper.internal.model.ClassMapping;
import dev.tablewalk.mapper.internal.model.SchemaMapping;
import dev.tablewalk.mapper.internal.model.SchemaSpec;
import dev.tablewalk.mapper.internal.model.SmallerClass;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityDataException;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.Filter;
import dev.tablewalk.spi.CopyRows;
import dev.tablewalk.spi.Lookup;
import dev.tablewalk.spi.RowDecoder;
import dev.tablewalk.spi.RowTest;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Presents a query's stored rows as objects.
 *
 * @param reader makes the object of a row
 * @param index the index whose entries the query's keys select, if any
 * @param readsCopies whether the objects are made from copies, instead of from the rows themselves
 * @param badRows takes the rows that do not fit the class; if null, such a row throws
 */
public record MappedRows<T>(
        SchemaMapping<?> schema,
        Function<Entity, T> reader,
        @Nullable Lookup index,
        boolean readsCopies,
        @Nullable BiConsumer<Entity, EntityDataException> badRows)
        implements RowDecoder<T> {
    /** The query, narrowed to the rows of this class and mapped. */
    public Query<T> over(Query<Entity> rows) {
        boolean originals = index == null && !readsCopies;
        Query<Entity> own = rows;
        if (!schema.isFamily()) {
            ClassMapping only = schema.mappings().get(0);
            SchemaSpec.Discriminator kind = only.kind();
            if (originals) own = own.rowKeys(only.rowKey().all());
            if (kind != null) own = own.through(new OfKind(this, kind)).where(Filter.eq(kind.property(), kind.value()));
        }
        if (schema.hasCopies() && originals) own = own.through(row -> row).where(CopyRows.originalsOnly());
        return own.through(this);
    }

    /** Decides on the mark in the client, since no filter is known to make every service return the rows that lack a property. */
    private record OfKind(MappedRows<?> rows, SchemaSpec.Discriminator kind) implements RowDecoder<Entity> {
        @Override
        public Entity map(Entity row) {
            return row;
        }

        private boolean isLeftToTheService() {
            return kind.unmarked() == Kind.Unmarked.FOREIGN;
        }

        @Override
        public Filter filter(Filter mark) {
            return isLeftToTheService() ? mark : Translation.ANY_ROW;
        }

        @Override
        public Filter fingerprinted(Filter mark, Filter sent) {
            return mark;
        }

        @Override
        public Optional<RowTest> exactTest(Filter mark) {
            Predicate<Entity> seen =
                    row -> rows.takes(row.key()) && Boolean.TRUE.equals(rows.unlessBad(row, rows.schema::sees));
            return isLeftToTheService() ? Optional.empty() : Optional.of(new RowTest(seen, Set.of(kind.property())));
        }

        @Override
        public boolean checksFilters() {
            return true;
        }
    }

    /** Whether a whole row is one that the query with this filter would give. */
    public Predicate<Entity> test(@Nullable Filter filter) {
        Predicate<Entity> own = row ->
                (schema.isFamily() || schema.mappings().get(0).rowKey().all().contains(row.rowKey()))
                        && schema.holds(row);
        return filter == null ? own : own.and(translator().decider(filter).passes());
    }

    /** Another class may keep copies in this table. */
    @Override
    public boolean takes(EntityKey key) {
        return readsCopies || !CopyRows.isCopy(key.rowKey());
    }

    @Override
    public @Nullable T map(Entity row) {
        return readsCopies || !CopyRows.isCopy(row.rowKey()) ? unlessBad(row, reader) : null;
    }

    private <V> @Nullable V unlessBad(Entity row, Function<Entity, V> reading) {
        try {
            return reading.apply(row);
        } catch (EntityDataException e) {
            if (badRows == null) throw e;
            badRows.accept(row, e);
            return null;
        }
    }

    @Override
    public Optional<Lookup> lookup() {
        return Optional.ofNullable(index);
    }

    @Override
    public <R> Projection<R> projectedTo(Class<R> type) {
        SmallerClass<R> smaller = schema.smaller(type);
        return new Projection<>(
                new MappedRows<>(schema, smaller::read, index, readsCopies, badRows), smaller.columns());
    }

    @Override
    public Filter filter(Filter filter) {
        return translator().stored(filter);
    }

    @Override
    public Filter fingerprinted(Filter given, Filter stored) {
        return translator().fingerprinted(given);
    }

    @Override
    public Optional<RowTest> exactTest(Filter given) {
        return translator().exactTest(given);
    }

    @Override
    public void checkKey(String name, String key) {
        translator().checkKey(name, key);
    }

    private FilterTranslator translator() {
        return new FilterTranslator(schema.type(), schema.mappings(), readsCopies);
    }

    @Override
    public boolean checksFilters() {
        return true;
    }

    @Override
    public boolean isOpenColumn(String name) {
        return FieldNames.isOpenColumn(name, schema.mappings());
    }

    @Override
    public List<String> select(List<String> properties) {
        return FieldNames.select(properties, schema.type(), schema.mappings());
    }
}
