package dev.tablewalk.mapper.internal.query;

import dev.tablewalk.Query;
import dev.tablewalk.mapper.internal.model.ClassMapping;
import dev.tablewalk.mapper.internal.model.CopyRows;
import dev.tablewalk.mapper.internal.model.SchemaMapping;
import dev.tablewalk.mapper.internal.model.SchemaSpec;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityDataException;
import dev.tablewalk.model.Filter;
import dev.tablewalk.spi.RowDecoder;
import dev.tablewalk.spi.RowTest;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Presents a query's stored rows as objects.
 *
 * @param copies whether the query reads copies, as a secondary index, instead of the originals
 * @param badRows takes the rows that do not fit the class; if null, such a row throws
 */
public record MappedRows<T>(
        SchemaMapping<T> schema, boolean copies, @Nullable BiConsumer<Entity, EntityDataException> badRows)
        implements RowDecoder<T> {
    /** The query, narrowed to the rows of this class and mapped. */
    public Query<T> over(Query<Entity> rows) {
        Query<Entity> own = rows;
        if (!schema.isFamily()) {
            ClassMapping only = schema.mappings().get(0);
            SchemaSpec.Discriminator kind = only.kind();
            if (kind != null) own = own.where(Filter.eq(kind.property(), kind.value()));
            if (!copies) own = own.rowKeys(only.rowKey().all());
        }
        return (schema.hasCopies() && !copies ? own.where(CopyRows.originalsOnly()) : own).through(this);
    }

    @Override
    public @Nullable T map(Entity row) {
        // Another class may keep copies in this table.
        if (!copies && CopyRows.isCopy(row.rowKey())) return null;
        try {
            return schema.read(row);
        } catch (EntityDataException e) {
            if (badRows == null) throw e;
            badRows.accept(row, e);
            return null;
        }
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

    private FilterTranslator translator() {
        return new FilterTranslator(schema.type(), schema.mappings(), copies);
    }

    @Override
    public boolean checksFilters() {
        return true;
    }

    @Override
    public List<String> select(List<String> properties) {
        return FieldNames.select(properties, schema.type(), schema.mappings());
    }
}
