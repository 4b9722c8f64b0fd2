package dev.tablewalk.model;

import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The opposite of a filter. */
final class Negation extends Filter {
    private final Filter inner;

    Negation(Filter inner) {
        super(inner.depth + 1);
        this.inner = inner;
    }

    @Override
    public Filter mapComparisons(Function<Comparison, Filter> replacement) {
        return new Negation(inner.mapComparisons(replacement));
    }

    @Override
    public Optional<Filter> negated() {
        return Optional.of(inner);
    }

    @Override
    public boolean matches(Entity row) {
        return !inner.matches(row);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Negation that && inner.equals(that.inner);
    }

    @Override
    public int hashCode() {
        return ~inner.hashCode();
    }

    @Override
    public int comparisonCount() {
        return inner.comparisonCount();
    }

    @Override
    public String toOData() {
        return "(not (" + inner.toOData() + "))";
    }
}
