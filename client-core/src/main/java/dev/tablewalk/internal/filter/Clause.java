package dev.tablewalk.internal.filter;

import dev.tablewalk.internal.text.Text;
import dev.tablewalk.model.Filter;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A piece of $filter text.
 *
 * @param cost how much of the service's 15 comparisons it takes. A long literal counts as several, to bound the URL
 */
record Clause(String text, int cost) {
    /** Matches every row, and so need not be sent. */
    static final Clause ANY_ROW = new Clause("", 0);

    private static final int CHARACTERS_PER_COMPARISON = 400;

    static Clause of(String property, Filter.Operator operator, Object literal) {
        return of(Filter.compare(property, operator, literal));
    }

    static Clause of(Filter comparison) {
        String text = comparison.toOData();
        return new Clause(text, 1 + Text.percentEncode(text).length() / CHARACTERS_PER_COMPARISON);
    }

    /** The parts keep their order, since Azurite stops at the first that decides. */
    static Clause allOf(List<Clause> parts) {
        return join(" and ", parts.stream().filter(part -> !part.isAnyRow()).toList());
    }

    static Clause anyOf(List<Clause> parts) {
        return parts.contains(ANY_ROW) ? ANY_ROW : join(" or ", parts);
    }

    private static Clause join(String word, List<Clause> parts) {
        if (parts.size() <= 1) return parts.isEmpty() ? ANY_ROW : parts.get(0);
        return new Clause(
                parts.stream().map(Clause::text).collect(Collectors.joining(word, "(", ")")),
                parts.stream().mapToInt(Clause::cost).sum());
    }

    boolean isAnyRow() {
        return text.isEmpty();
    }

    Clause and(Clause other) {
        return allOf(List.of(this, other));
    }

    Clause or(Clause other) {
        return anyOf(List.of(this, other));
    }

    Clause not() {
        return new Clause("(not (" + text + "))", cost);
    }
}
