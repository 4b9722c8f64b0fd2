package dev.tablewalk.model;

import java.util.function.Function;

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
    public int comparisonCount() {
        return inner.comparisonCount();
    }

    @Override
    public String toOData() {
        return "(not (" + inner.toOData() + "))";
    }
}
