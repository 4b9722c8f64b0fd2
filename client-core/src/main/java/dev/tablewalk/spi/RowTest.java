package dev.tablewalk.spi;

import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** A condition that the client decides, and the stored columns that it looks at. */
public record RowTest(Predicate<Entity> passes, Set<String> columns) {
    public static RowTest allOf(List<RowTest> tests) {
        return new RowTest(
                row -> tests.stream().allMatch(test -> test.passes.test(row)),
                tests.stream().flatMap(test -> test.columns.stream()).collect(Collectors.toSet()));
    }

    public RowTest negate() {
        return new RowTest(passes.negate(), columns);
    }

    public static RowTest of(Filter filter) {
        Set<String> columns = new LinkedHashSet<>();
        for (Filter leaf : filter.leaves()) {
            if (leaf instanceof Filter.Comparison comparison) columns.add(comparison.property());
        }
        return new RowTest(filter::matches, columns);
    }
}
