package dev.tablewalk.model;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The opposite of a filter. */
final class Negation extends Filter {
    final Filter inner;

    Negation(Filter inner) {
        super(inner.depth + 1);
        this.inner = inner;
    }

    @Override
    public Optional<Filter> negated() {
        return Optional.of(inner);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Negation that && inner.equals(that.inner);
    }

    @Override
    public int hashCode() {
        return ~inner.hashCode();
    }
}
