package dev.tablewalk.model;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Filters joined by "and" or by "or". Joining keeps the operands as they are, and {@link #parts()} flattens them when they
 * are needed, so a chain of any length is built in linear time.
 */
final class Junction extends Filter {
    private final String word;
    private final List<Filter> operands;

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
    List<Filter> parts() {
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

    boolean isAnd() {
        return word.equals("and");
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
}
