package dev.tablewalk.mapper.internal.upkeep;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.Table;
import dev.tablewalk.mapper.internal.model.ClassMapping;
import dev.tablewalk.mapper.internal.model.SchemaMapping;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.Write;
import dev.tablewalk.spi.CopyRows;
import dev.tablewalk.spi.PlannedWrite;
import dev.tablewalk.spi.WritePlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Compares rows with their copies. Thread-safe. */
record CopyAudit(Table table, SchemaMapping<?> schema) {
    /** The rows whose copies are not as their class would write them. */
    List<Entity> incomplete(List<Entity> rows) {
        List<Entity> unlisted = new ArrayList<>();
        List<Entity> listed = new ArrayList<>();
        rows.forEach(row ->
                (Set.copyOf(wanted(row)).equals(Set.copyOf(CopyRows.listedIn(row))) ? listed : unlisted).add(row));
        Map<EntityKey, Entity> copies = table.getAll(
                listed.stream().flatMap(CopyAudit::copiesOf).map(Entity::key).toList());
        List<Entity> doubted = listed.stream()
                .filter(row -> !copiesOf(row).allMatch(copy -> copy.equals(copies.get(copy.key()))))
                .toList();
        // A row that has been written since it was scanned differs from its copies for a good reason.
        Map<EntityKey, Entity> now =
                table.getAll(doubted.stream().map(Entity::key).toList(), "RowKey");
        doubted.stream()
                .filter(row -> now.containsKey(row.key())
                        && requireNonNull(now.get(row.key())).etag().equals(row.etag()))
                .forEach(unlisted::add);
        return unlisted;
    }

    private static Stream<Entity> copiesOf(Entity row) {
        return CopyRows.keysOf(CopyRows.listedIn(row)).stream().map(key -> CopyRows.copy(row, key));
    }

    /** The class's own copies, and those of other names. One of the same name with another key is from an older version, which must be gone by now. */
    private List<CopyRows.Copy> wanted(Entity row) {
        ClassMapping mapping = schema.mappingOf(row);
        return Stream.concat(
                        mapping.copiesOf(row).stream(),
                        CopyRows.listedIn(row).stream()
                                .filter(copy -> !mapping.copies().containsKey(copy.name())))
                .toList();
    }

    /** Writes a row's copies anew, from the row as it is then. */
    PlannedWrite mending(EntityKey key) {
        return PlannedWrite.of(
                key,
                PlannedWrite.Need.ROW,
                row -> row == null || !schema.holds(row)
                        ? WritePlan.NONE
                        : new WritePlan(
                                CopyRows.writing(Write.Kind.REPLACE, row, row, wanted(row)),
                                WritePlan.Repeat.ALWAYS,
                                null));
    }

    List<Entity> orphans(List<Entity> copies) {
        return CopyRows.orphansAmong(copies, keys -> table.getAll(keys, CopyRows.PROPERTY));
    }
}
