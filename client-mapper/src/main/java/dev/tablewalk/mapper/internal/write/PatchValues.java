package dev.tablewalk.mapper.internal.write;

import dev.tablewalk.internal.text.Text;
import dev.tablewalk.mapper.internal.model.ClassMapping;
import dev.tablewalk.mapper.internal.model.ColumnMapping;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * A patch's changes in the stored form of one class.
 *
 * @param columns all that the patch touches
 * @param values holds those of them that get a value
 */
record PatchValues(Set<ColumnMapping> columns, Entity values) {
    static PatchValues of(ClassMapping mapping, EntityKey key, List<FieldChange> changes) {
        Set<ColumnMapping> touched = new LinkedHashSet<>();
        Entity.Builder values = Entity.builder(key.partitionKey(), key.rowKey());
        for (FieldChange change : changes) {
            List<ColumnMapping> columns = mapping.fields().columnsOf(change.path());
            if (columns.isEmpty()) {
                throw new IllegalArgumentException(mapping.type().getSimpleName() + " has no stored field "
                        + Text.quote(change.path()) + " that a patch can change; keys and ETags cannot be");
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
        return new PatchValues(touched, values.build());
    }

    boolean onlySets() {
        return columns.stream().allMatch(column -> values.has(column.storedName()));
    }

    Entity appliedTo(Entity stored) {
        Entity.Builder row = stored.toBuilder();
        for (ColumnMapping column : columns) {
            if (values.has(column.storedName())) {
                column.overlay(stored, values, row);
            } else {
                column.slot().clear(row);
            }
        }
        return row.build();
    }
}
