package dev.tablewalk.mapper.internal.write;

import dev.tablewalk.mapper.internal.model.ClassMapping;
import dev.tablewalk.mapper.internal.model.ColumnMapping;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.spi.Texts;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * A patch's changes in the stored form of one class.
 *
 * @param columns all that the patch touches
 * @param values holds those of them that get a value
 * @param needed the primitives beside those in a nested value, which the row must have already
 */
record PatchValues(Set<ColumnMapping> columns, Entity values, List<ColumnMapping> needed) {
    static PatchValues of(ClassMapping mapping, EntityKey key, List<FieldChange> changes) {
        Set<ColumnMapping> touched = new LinkedHashSet<>();
        Entity.Builder values = Entity.builder(key.partitionKey(), key.rowKey());
        for (FieldChange change : changes) {
            List<ColumnMapping> columns = mapping.fields().columnsOf(change.path());
            if (columns.isEmpty()) {
                throw new IllegalArgumentException(mapping.type().getSimpleName() + " has no stored field "
                        + Texts.quote(change.path()) + " that a patch can change; keys and ETags cannot be");
            }
            if (change.value() == null
                    && columns.get(0).path().equals(change.path())
                    && columns.get(0).mustBeStored()) {
                throw new IllegalArgumentException(
                        "Cannot remove " + columns.get(0).label()
                                + ": it is a primitive without a @Default, so the row could not be read");
            }
            touched.addAll(columns);
            columns.forEach(column -> column.slot().clear(values));
            if (change.value() != null) mapping.fields().set(change.path(), change.value(), values);
        }
        Entity set = mapping.requireWritten(values.build());
        List<ColumnMapping> needed = mapping.fields().columns().stream()
                .filter(column -> column.mustBeStored()
                        && !touched.contains(column)
                        && column.path().contains("."))
                .filter(column -> touched.stream()
                        .anyMatch(other ->
                                set.has(other.storedName()) && other.path().startsWith(parentOf(column))))
                .toList();
        return new PatchValues(touched, set, needed);
    }

    private static String parentOf(ColumnMapping column) {
        return column.path().substring(0, column.path().lastIndexOf('.') + 1);
    }

    /** A large value must also remove the pieces of a longer one. */
    boolean onlySets() {
        return needed.isEmpty()
                && columns.stream().allMatch(column -> values.has(column.storedName()) && !column.isLarge());
    }

    boolean touchesAnIndexOf(ClassMapping mapping) {
        return mapping.indexes().stream()
                .anyMatch(index ->
                        columns.stream().anyMatch(column -> index.columns().contains(column.storedName())));
    }

    Entity appliedTo(Entity stored) {
        for (ColumnMapping column : needed) {
            if (column.slot().find(stored) == null) {
                throw new IllegalArgumentException("Cannot patch row " + stored.key() + ": it has no " + column.label()
                        + ", which is a primitive, so it could not be read. Set that too");
            }
        }
        Entity.Builder row = stored.toBuilder();
        for (ColumnMapping column : columns) {
            if (values.has(column.storedName())) {
                column.overlay(stored, values, row);
            } else {
                column.remove(stored, row);
            }
        }
        return row.build();
    }
}
