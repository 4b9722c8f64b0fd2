package dev.tablewalk.spark;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.EntityJson;
import dev.tablewalk.Piece;
import dev.tablewalk.Query;
import dev.tablewalk.TableService;
import dev.tablewalk.model.EdmType;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityDataException;
import java.io.IOException;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.jspecify.annotations.Nullable;

/** Reads one piece into Spark's rows. */
final class PieceReader implements PartitionReader<InternalRow> {
    /** A column of the schema, and its place in the output or -1. */
    private record Slot(String name, EdmType type, int index) {}

    private static final String UNSAMPLED =
            "was not in the sample that gave the schema, and would be lost; give a schema, raise sampleSize, set ignoreUnknownProperties";

    private final TableService service;
    private final TaskRate rate;
    private final List<Slot> slots;
    private final int width;
    private final int corruptIndex;
    private final boolean lenient;
    /** The properties that a row may have, or null if others do not matter. */
    private final @Nullable Set<String> known;

    private final Iterator<Query<Entity>> queries;
    private Iterator<Entity> rows = Collections.emptyIterator();
    private long left;
    private @Nullable InternalRow current;

    PieceReader(Read read, Piece piece, TaskRate rate) {
        service = read.settings().connect();
        this.rate = rate;
        String corrupt = read.settings().corruptColumn();
        List<String> wanted = List.of(read.wanted().fieldNames());
        slots = Stream.of((read.reportsCorruption() ? read.schema() : read.wanted()).fields())
                .filter(field -> !field.name().equals(corrupt))
                .map(field -> new Slot(field.name(), Columns.type(field), wanted.indexOf(field.name())))
                .toList();
        width = wanted.size();
        corruptIndex = wanted.indexOf(corrupt);
        lenient = !corrupt.isEmpty();
        known = read.wantsWholeRows() ? slots.stream().map(Slot::name).collect(Collectors.toSet()) : null;
        left = read.limit();
        queries = read.query(service).pageSize(rate.pageSize()).within(piece).iterator();
    }

    @Override
    public boolean next() throws IOException {
        while (!rows.hasNext()) {
            if (!queries.hasNext()) return false;
            rows = queries.next().limit(left).iterator();
        }
        left--;
        rate.awaitRow();
        current = convert(rows.next());
        return true;
    }

    private InternalRow convert(Entity row) {
        @Nullable Object[] values = new Object[width];
        for (Slot slot : slots) {
            Object value = Columns.value(row, slot.name);
            if (value == null) continue;
            String misfit = Columns.misfit(value, slot.type);
            if (misfit != null) {
                corrupt(row, slot.name, misfit, values);
            } else if (slot.index >= 0) {
                values[slot.index] = Columns.toSpark(value);
            }
        }
        if (known != null) {
            for (String name : row.names()) {
                if (!known.contains(name)) {
                    corrupt(row, name, UNSAMPLED, values);
                }
            }
        }
        return new GenericInternalRow(values);
    }

    private void corrupt(Entity row, String column, String why, @Nullable Object[] values) {
        // A key cannot be null.
        if (!lenient || Columns.KEYS.contains(column)) {
            throw new EntityDataException(
                    row.key(),
                    column,
                    "Column " + column + " of row " + row.key() + " " + why
                            + (Columns.KEYS.contains(column) ? "" : ", or set the option columnNameOfCorruptRecord"),
                    null);
        }
        if (corruptIndex >= 0 && values[corruptIndex] == null) {
            values[corruptIndex] = Columns.toSpark(EntityJson.write(row));
        }
    }

    @Override
    public InternalRow get() {
        return requireNonNull(current);
    }

    @Override
    public void close() {
        service.close();
    }
}
