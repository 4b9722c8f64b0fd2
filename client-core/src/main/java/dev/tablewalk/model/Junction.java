package dev.tablewalk.model;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Filters joined by "and" or by "or". Joining keeps the operands as they are, and {@link #parts()} flattens them when they
 * are needed, so a chain of any length is built in linear time.
 */
final class Junction extends Filter {
    private final String word;
    private final List<Filter> operands;

    /** Made when first needed. Threads that race make equal ones. */
    private volatile @Nullable Predicate<Entity> matcher;

    private volatile int hash;

    private Junction(String word, List<Filter> operands) {
        super(operands.stream()
                .mapToInt(operand -> operand.depth + (joins(operand, word) ? 0 : 1))
                .max()
                .orElseThrow());
        this.word = word;
        this.operands = List.copyOf(operands);
    }

    static Filter of(String word, List<Filter> filters) {
        return filters.size() == 1 ? filters.get(0) : new Junction(word, filters);
    }

    private static boolean joins(Filter filter, String word) {
        return filter instanceof Junction junction && junction.word.equals(word);
    }

    /** Without recursion, since a chain is as deep as it is long. */
    private List<Filter> parts() {
        List<Filter> parts = new ArrayList<>();
        Deque<Filter> open = new ArrayDeque<>(operands);
        while (!open.isEmpty()) {
            Filter next = open.removeLast();
            if (joins(next, word)) {
                open.addAll(((Junction) next).operands);
            } else {
                parts.add(next);
            }
        }
        Collections.reverse(parts);
        return Collections.unmodifiableList(parts);
    }

    @Override
    public List<Filter> conjuncts() {
        return word.equals("and") ? parts() : List.of(this);
    }

    @Override
    public List<Filter> disjuncts() {
        return word.equals("or") ? parts() : List.of(this);
    }

    @Override
    public boolean matches(Entity row) {
        Predicate<Entity> known = matcher;
        if (known == null) {
            known = word.equals("and") ? allOf(parts()) : anyOf(parts());
            matcher = known;
        }
        return known.test(row);
    }

    private static Predicate<Entity> allOf(List<Filter> parts) {
        return row -> {
            for (Filter part : parts) {
                if (!part.matches(row)) return false;
            }
            return true;
        };
    }

    /** Tests for equality become one look-up for each property, so a list of any length costs a row the same. */
    private static Predicate<Entity> anyOf(List<Filter> parts) {
        Map<String, Set<Object>> listed = new HashMap<>();
        List<Filter> others = new ArrayList<>();
        for (Filter part : parts) {
            if (part instanceof Comparison test
                    && test.operator() == Operator.EQ
                    && !test.value().equals(Double.NaN)) {
                listed.computeIfAbsent(test.property(), name -> new HashSet<>())
                        .add(ValueOrder.identity(ValueOrder.literal(test.property(), test.value())));
            } else {
                others.add(part);
            }
        }
        return row -> {
            for (Map.Entry<String, Set<Object>> list : listed.entrySet()) {
                Object stored = ValueOrder.stored(row, list.getKey());
                if (stored != null && list.getValue().contains(ValueOrder.identity(stored))) return true;
            }
            for (Filter other : others) {
                if (other.matches(row)) return true;
            }
            return false;
        };
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Junction that
                && word.equals(that.word)
                && hashCode() == that.hashCode()
                && new HashSet<>(parts()).equals(new HashSet<>(that.parts()));
    }

    @Override
    public int hashCode() {
        int known = hash;
        if (known == 0) {
            known = 31 * word.hashCode() + new HashSet<>(parts()).hashCode();
            hash = known;
        }
        return known;
    }

    @Override
    public Filter mapComparisons(Function<Comparison, Filter> replacement) {
        return of(
                word,
                parts().stream().map(part -> part.mapComparisons(replacement)).toList());
    }

    @Override
    public int comparisonCount() {
        return parts().stream().mapToInt(Filter::comparisonCount).sum();
    }

    /** Sorted, so that a cursor still fits when another process builds the same filter from an unordered set. */
    @Override
    public String toOData() {
        return parts().stream().map(Filter::toOData).sorted().collect(Collectors.joining(" " + word + " ", "(", ")"));
    }
}
