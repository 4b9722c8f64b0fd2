package dev.tablewalk.model;

import static java.util.Objects.requireNonNull;

import java.util.function.Function;

/** The opposite of a filter. */
final class Negation extends Filter {
    private final Filter inner;

    Negation(Filter inner) {
        this.inner = requireNonNull(inner);
    }

    @Override
    public Filter mapComparisons(Function<Comparison, Filter> replacement) {
        return new Negation(inner.mapComparisons(replacement));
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
