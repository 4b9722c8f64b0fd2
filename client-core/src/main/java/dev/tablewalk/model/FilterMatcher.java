package dev.tablewalk.model;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Turns a filter into a test of rows. */
final class FilterMatcher implements Filter.Fold<FilterMatcher.Test> {
    /** {@code equality} is present if the test is one that a set of values can stand for. */
    record Test(Predicate<Entity> passes, Filter.@Nullable Comparison equality) {}

    static Predicate<Entity> of(Filter filter) {
        return filter.fold(new FilterMatcher()).passes;
    }

    @Override
    public Test comparison(Filter.Comparison test) {
        return new Test(
                test::matches,
                test.operator() == Filter.Operator.EQ && !test.value().equals(Double.NaN) ? test : null);
    }

    @Override
    public Test and(List<Test> parts) {
        return new Test(
                row -> {
                    for (Test part : parts) {
                        if (!part.passes.test(row)) return false;
                    }
                    return true;
                },
                null);
    }

    /** Tests for equality become one look-up for each property, so a list of any length costs a row the same. */
    @Override
    public Test or(List<Test> parts) {
        Map<String, Set<Object>> listed = new HashMap<>();
        List<Predicate<Entity>> others = new ArrayList<>();
        for (Test part : parts) {
            Filter.Comparison test = part.equality;
            if (test == null) {
                others.add(part.passes);
            } else {
                listed.computeIfAbsent(test.property(), name -> new HashSet<>())
                        .add(ValueOrder.identity(ValueOrder.literal(test.property(), test.value())));
            }
        }
        return new Test(
                row -> {
                    for (Map.Entry<String, Set<Object>> list : listed.entrySet()) {
                        Object stored = ValueOrder.stored(row, list.getKey());
                        if (stored != null && list.getValue().contains(ValueOrder.identity(stored))) return true;
                    }
                    for (Predicate<Entity> other : others) {
                        if (other.test(row)) return true;
                    }
                    return false;
                },
                null);
    }

    @Override
    public Test not(Test inner) {
        return new Test(inner.passes.negate(), null);
    }

    @Override
    public Test raw(Filter raw) {
        return new Test(raw::matches, null);
    }
}
