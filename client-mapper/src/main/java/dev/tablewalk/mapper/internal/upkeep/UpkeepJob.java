package dev.tablewalk.mapper.internal.upkeep;

import dev.tablewalk.BulkWriter;
import dev.tablewalk.Query;
import dev.tablewalk.Scan;
import dev.tablewalk.Table;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.mapper.internal.model.ClassMapping;
import dev.tablewalk.mapper.internal.model.IndexMapping;
import dev.tablewalk.mapper.internal.model.SchemaMapping;
import dev.tablewalk.mapper.internal.query.MappedRows;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityDataException;
import dev.tablewalk.model.EntityNotFoundException;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.StaleEntityException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.Write;
import dev.tablewalk.spi.IndexEntry;
import dev.tablewalk.spi.IndexRecord;
import dev.tablewalk.spi.JobSettings;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a job over a class's indexes was told. Immutable. */
public record UpkeepJob(
        Table table,
        SchemaMapping<?> schema,

        @Nullable BiConsumer<Entity, EntityDataException> badRows,
        JobSettings settings,
        Consumer<Scan.Progress> onProgress) {
    /** Less than a scan's, since the entries of each page are held beside it. */
    private static final long USUAL_BYTES = 32L * 1024 * 1024;

    public UpkeepJob with(JobSettings changed, Consumer<Scan.Progress> listener) {
        return new UpkeepJob(table, schema, badRows, changed, listener);
    }

    /** The class's rows, as they are stored. A row that it cannot index is a bad one. */
    Query<Entity> rows() {
        Function<Entity, Entity> checked = row -> {
            try {
                ClassMapping mapping = schema.mappingOf(row);
                mapping.copiesOf(row);
                mapping.indexes().forEach(index -> index.keysOf(row));
                return row;
            } catch (IllegalArgumentException e) {
                throw new EntityDataException(
                        row.key(), "", "Cannot index row " + row.key() + ". " + e.getMessage(), e);
            }
        };
        return new MappedRows<>(schema, checked, null, false, badRows).over(partitions());
    }

    Query<Entity> partitions() {
        return table.query().partitions(schema.partitionKey().all());
    }

    /** The entries of the index with this definition. */
    Query<Entity> entries(String definition) {
        String id = IndexRecord.idOf(definition);
        return IndexMapping.hasMarkers(definition)
                ? partitions().rowKeys(KeyRange.prefix(IndexEntry.MARKERS + id))
                : table.indexTable().query().partitions(KeyRange.prefix(id));
    }

    Scan<Entity> scan(Query<Entity> query) {
        return (settings.flatOut() ? query.flatOut() : query)
                .scan()
                .parallelism(settings.parallelismOr(8))
                .maxRowsPerSecond(settings.maxRowsPerSecond())
                .maxBufferedBytes(Math.max(1, settings.maxBufferedBytesOr(USUAL_BYTES) / 2))
                .cancelWhen(settings::isCancelled)
                .concurrent();
    }

    /** A write that loses a race is passed over, since whoever won it has looked after that row. */
    BulkWriter writer(Table target) {
        return (settings.flatOut() ? target.bulk().flatOut() : target.bulk())
                .parallelism(settings.parallelismOr(16))
                .maxRowsPerSecond(settings.maxRowsPerSecond())
                .maxBufferedBytes(Math.max(1, settings.maxBufferedBytesOr(USUAL_BYTES) / 2))
                .cancelWhen(settings::isCancelled)
                .onFailure(failure -> {
                    TableException cause = failure.cause();
                    Throwable last = cause instanceof OutcomeUnknownException ? cause.getCause() : cause;
                    boolean lost = last instanceof StaleEntityException || last instanceof EntityNotFoundException;
                    if (!lost || failure.write().kind() != Write.Kind.DELETE) throw cause;
                })
                .build();
    }
}
