package dev.tablewalk.spark;

import dev.tablewalk.BulkWriter;
import dev.tablewalk.TableService;
import dev.tablewalk.model.EdmType;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityDataException;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.Write;
import dev.tablewalk.spi.IndexWatch;
import dev.tablewalk.spi.Limits;
import dev.tablewalk.spi.Pacer;
import dev.tablewalk.spi.PlannedWrite;
import dev.tablewalk.spi.WritePlan;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Writes by upsert, so that a task may run twice. It is not atomic: a failed job leaves what it wrote. */
final class Upserts implements org.apache.spark.sql.connector.write.Write, BatchWrite {
    private record Done() implements WriterCommitMessage {}

    record Writers(Settings settings, StructType schema, int tasks) implements DataWriterFactory {
        @Override
        public DataWriter<InternalRow> createWriter(int partition, long task) {
            return open(Pacer::of);
        }

        DataWriter<InternalRow> open(DoubleFunction<Pacer> pacers) {
            return new Writer(this, new TaskRate(pacers, settings, tasks));
        }
    }

    private final Settings settings;
    private final StructType schema;

    Upserts(Settings settings, StructType schema) {
        this.settings = settings;
        this.schema = schema;
        if (!List.of(schema.fieldNames()).containsAll(Columns.KEYS)) {
            throw new IllegalArgumentException("Writing needs the string columns PartitionKey and RowKey");
        }
        for (StructField field : schema.fields()) {
            if (field.name().equals(Columns.TIMESTAMP) && !Columns.isNoProperty(field)) {
                throw new IllegalArgumentException(
                        "The service sets Timestamp itself, so this column would be lost; rename it or drop it");
            }
            if (!Columns.isSystem(field.name())) Limits.checkPropertyName(field.name());
        }
    }

    @Override
    public BatchWrite toBatch() {
        return this;
    }

    @Override
    public DataWriterFactory createBatchWriterFactory(PhysicalWriteInfo info) {
        if (settings.create()) {
            try (TableService service = settings.connect()) {
                service.table(settings.table()).createIfMissing(Duration.ofMinutes(2));
            }
        }
        return new Writers(settings, schema, info.numPartitions());
    }

    @Override
    public boolean useCommitCoordinator() {
        return false;
    }

    @Override
    public void commit(WriterCommitMessage[] messages) {}

    @Override
    public void abort(WriterCommitMessage[] messages) {}

    @Override
    public String toString() {
        return "Tablewalk upsert into " + settings.table();
    }

    private static final class Writer implements DataWriter<InternalRow> {
        private final TableService service;
        private final BulkWriter out;
        private final IndexWatch indexes;
        private final TaskRate share;
        private final List<String> corruptColumns;
        private final List<String> names;
        private final List<EdmType> types;
        private final boolean replacesRows;

        Writer(Writers job, TaskRate share) {
            service = job.settings.connect();
            BulkWriter.Builder writer =
                    service.table(job.settings.table()).bulk().parallelism(8);
            if (job.settings.flatOut()) writer.flatOut();
            long rate = job.settings.rowsPerSecond();
            // Pacing the input alone would let buffered rows leave in a burst.
            out = (rate == 0 ? writer : writer.maxRowsPerSecond((rate + job.tasks - 1) / job.tasks)).build();
            indexes = service.table(job.settings.table()).indexWatch(IndexWatch::log);
            this.share = share;
            replacesRows = job.settings.replaceRows();
            corruptColumns = Stream.of(job.schema.fields())
                    .filter(field -> Columns.isNoProperty(field) || field.name().equals(job.settings.corruptColumn()))
                    .map(StructField::name)
                    .toList();
            names = List.of(job.schema.fieldNames());
            types = Stream.of(job.schema.fields()).map(Columns::type).toList();
        }

        @Override
        public void write(InternalRow row) throws IOException {
            EntityKey key = new EntityKey(key(row, "PartitionKey"), key(row, "RowKey"));
            Entity.Builder entity = Entity.builder(key.partitionKey(), key.rowKey());
            List<String> nulls = new ArrayList<>();
            for (int i = 0; i < names.size(); i++) {
                String name = names.get(i);
                if (Columns.isSystem(name)) continue;
                if (row.isNullAt(i)) {
                    if (!corruptColumns.contains(name)) nulls.add(name);
                    continue;
                }
                try {
                    if (corruptColumns.contains(name)) {
                        throw new IllegalArgumentException(
                                "it is a corrupt record, and would lose the values that did not fit");
                    }
                    entity.set(name, Columns.fromSpark(row, i, types.get(i)));
                } catch (IllegalArgumentException e) {
                    throw new EntityDataException(
                            key, name, "Cannot write column " + name + " of row " + key + ": " + e.getMessage(), e);
                }
            }
            share.awaitRow();
            Entity whole = entity.build();
            indexes.beforeWriting(null, whole);
            nulls.forEach(indexes::touch);
            if (replacesRows) {
                out.upsert(whole);
            } else if (nulls.isEmpty()) {
                out.upsertMerge(whole);
            } else {
                out.submit(
                        PlannedWrite.of(key, PlannedWrite.Need.ROW_IF_ANY, stored -> merged(stored, whole, nulls)),
                        Write.upsertMerge(whole),
                        null);
            }
        }

        /** The service's merge cannot remove a property, so a row with nulls is merged here and replaced. */
        private static WritePlan merged(@Nullable Entity stored, Entity row, List<String> nulls) {
            if (stored == null) return WritePlan.of(Write.insert(row), WritePlan.Repeat.ALWAYS);
            Entity.Builder changed = stored.toBuilder();
            nulls.forEach(changed::remove);
            row.forEach(changed::set);
            return WritePlan.replacing(stored, changed.build(), WritePlan.Repeat.ALWAYS);
        }

        private String key(InternalRow row, String name) {
            int index = names.indexOf(name);
            if (row.isNullAt(index)) throw new IllegalArgumentException("A row's " + name + " is null");
            try {
                return Columns.text(row, index);
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(
                        "Cannot write the " + name + " with the bytes "
                                + HexFormat.of()
                                        .formatHex(row.getUTF8String(index).getBytes()) + ": " + e.getMessage(),
                        e);
            }
        }

        @Override
        public WriterCommitMessage commit() {
            out.close();
            indexes.end();
            return new Done();
        }

        /** Drops the buffer, and lets sent requests end before the next attempt begins. */
        @Override
        public void abort() {
            out.abort();
        }

        @Override
        public void close() {
            service.close();
        }
    }
}
