package dev.tablewalk.internal.filter;

import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.model.Entity;
import dev.tablewalk.spi.RowTest;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Drops the rows that the service returned although they do not meet a query's typed conditions. The columns that it
 * needs for that are fetched too, and hidden again. Immutable and thread-safe.
 */
public final class RowCheck {
    private final List<RowTest> conditions;
    private final Consumer<Entity> onRejected;

    /** What the caller selected, or null if the rows need no trimming. */
    private final @Nullable Set<String> shown;

    private final @Nullable String select;

    RowCheck(List<RowTest> conditions, @Nullable String select, Consumer<Entity> onRejected) {
        this.conditions = conditions;
        this.onRejected = onRejected;
        Set<String> asked = new LinkedHashSet<>(select == null ? List.of() : List.of(select.split(",")));
        Set<String> needed = new LinkedHashSet<>(asked);
        if (select != null) conditions.forEach(condition -> needed.addAll(condition.columns()));
        shown = needed.equals(asked) ? null : asked;
        boolean selectable = select != null
                && needed.size() <= ServiceLimits.MAX_PROPERTIES + ServiceLimits.SYSTEM_PROPERTIES.size();
        this.select = selectable ? String.join(",", needed) : null;
    }

    /** The $select to send, or null for all columns. */
    public @Nullable String select() {
        return select;
    }

    /** The mapper, behind this check. It returns null for a row that is left out. */
    public <T> Function<Entity, @Nullable T> before(Function<Entity, @Nullable T> mapper) {
        if (conditions.isEmpty()) return mapper;
        return row -> passes(row) ? mapper.apply(trimmed(row)) : null;
    }

    private boolean passes(Entity row) {
        for (RowTest condition : conditions) {
            if (!condition.passes().test(row)) {
                onRejected.accept(row);
                return false;
            }
        }
        return true;
    }

    private Entity trimmed(Entity row) {
        if (shown == null) return row;
        Entity.Builder trimmed = row.toBuilder().unchecked().partial(true);
        for (String name : row.names()) {
            if (!shown.contains(name)) trimmed.remove(name);
        }
        return trimmed.build();
    }
}
