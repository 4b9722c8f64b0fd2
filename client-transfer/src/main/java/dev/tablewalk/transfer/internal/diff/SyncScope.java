package dev.tablewalk.transfer.internal.diff;

import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import dev.tablewalk.spi.CopyRows;
import dev.tablewalk.spi.RowTest;
import dev.tablewalk.transfer.internal.job.RowBounds;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a sync or a verify reads, and which keys it then looks after. A filter on properties is not left to the service. A row that no longer
 * met it would look deleted, and one that meets it on one side alone would be written on every pass.
 *
 * @param cannotDelete why deletions cannot be inferred, or null if they can
 */
public record SyncScope(
        RowBounds sourceRows,
        RowBounds targetRows,
        BiPredicate<@Nullable Entity, @Nullable Entity> concerns,
        @Nullable String cannotDelete) {
    private static final Set<String> KEYS = Set.of("PartitionKey", "RowKey");

    /** {@code restores} says that the source is a backup, whose Timestamps were the target's own. */
    public static SyncScope of(RowBounds rows, boolean restores) {
        SyncScope all = withCopies(rows, restores);
        if (rows.takesWholePartitions()) return all;
        // A copy belongs where its original does, whatever its own key and values are.
        return new SyncScope(
                all.sourceRows,
                all.targetRows,
                (source, target) ->
                        !CopyRows.isCopy(requireNonNullElse(source, target).rowKey())
                                && all.concerns.test(source, target),
                all.cannotDelete);
    }

    /** For a source with new keys. A selection is about the old keys and names, so it says nothing of the target's rows. */
    public static SyncScope rekeyed(RowBounds rows) {
        return rows.isAll()
                ? new SyncScope(rows, rows, (source, target) -> true, null)
                : new SyncScope(
                        rows,
                        RowBounds.ALL,
                        (source, target) -> source != null,
                        "the flags choose rows by their old keys and names, which the target lacks");
    }

    private static SyncScope withCopies(RowBounds rows, boolean restores) {
        RowBounds.Conditions conditions = rows.conditions();
        RowBounds keys = rows.keysAlone();
        if (conditions == null) return new SyncScope(keys, keys, (source, target) -> true, null);
        Filter filter = checkable(conditions).orElse(null);
        if (filter == null) {
            return new SyncScope(
                    rows, keys, (source, target) -> source != null, "only the service can evaluate the filter");
        }
        for (Filter part : filter.conjuncts()) {
            if (KEYS.containsAll(RowTest.of(part).columns())) {
                keys = keys.with(new RowBounds.Conditions(part, part, part.toOData()));
            }
        }
        if (!restores && RowTest.of(filter).columns().contains("Timestamp")) {
            return new SyncScope(
                    rows,
                    keys,
                    (source, target) -> source != null,
                    "the rows are chosen by their Timestamp, which is another in the target");
        }
        return new SyncScope(
                keys,
                keys,
                (source, target) ->
                        (source != null && filter.matches(source)) || (target != null && filter.matches(target)),
                null);
    }

    /** The test of a file's rows. Their Timestamps are not a table's, and raw text is for the service, so those conditions are left out. */
    public static Predicate<Entity> withoutTimes(RowBounds rows) {
        Predicate<Entity> test = rows.keyTest();
        for (Filter part : Optional.ofNullable(rows.conditions())
                .flatMap(SyncScope::checkable)
                .map(Filter::conjuncts)
                .orElse(List.of())) {
            if (!RowTest.of(part).columns().contains("Timestamp")) test = test.and(part::matches);
        }
        return test;
    }

    /** The filter in a form that can be evaluated here, unless it has a raw part that cannot be read. */
    public static Optional<Filter> checkable(RowBounds.Conditions conditions) {
        try {
            return Optional.of(Filter.parse(conditions.filter().toOData()));
        } catch (IllegalArgumentException notUnderstood) {
            return Optional.empty();
        }
    }
}
