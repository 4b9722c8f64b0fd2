package dev.tablewalk.mapper.internal.query;

import dev.tablewalk.model.Filter;
import dev.tablewalk.spi.RowTest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One comparison on a field, in terms of stored rows.
 *
 * @param stored holds for every row that meets the comparison
 * @param fingerprinted what cursors are tied to
 * @param test decides exactly, or is null if {@code stored} does that itself
 */
record Translation(
        Filter stored, Filter fingerprinted, @Nullable RowTest test) {
    static final Filter NO_ROW = Filter.in("PartitionKey", List.of());
    static final Filter ANY_ROW = Filter.ge("PartitionKey", "");

    static Translation exact(Filter stored) {
        return new Translation(stored, stored, null);
    }

    RowTest decider() {
        return test != null ? test : RowTest.of(stored);
    }

    /** The same, but only for the rows that also meet this. Cursors do not hear of it. */
    Translation onlyWhere(Filter condition) {
        RowTest both = test == null ? null : RowTest.allOf(List.of(RowTest.of(condition), test));
        return new Translation(stored.and(condition), fingerprinted, both);
    }

    /** Whether a comparison holds for two values in this order. */
    static boolean holds(Filter.Operator operator, int order) {
        return switch (operator) {
            case EQ -> order == 0;
            case NE -> order != 0;
            case GT -> order > 0;
            case GE -> order >= 0;
            case LT -> order < 0;
            case LE -> order <= 0;
        };
    }
}
