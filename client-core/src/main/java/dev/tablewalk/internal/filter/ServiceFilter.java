package dev.tablewalk.internal.filter;

import dev.tablewalk.http.Dialect;
import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Filter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes the $filter for typed conditions. It returns every row that meets them, and may return more: where the
 * comparisons do not fit, numbers are first written briefly, then a list of values becomes their range, and last a
 * condition is left out.
 */
final class ServiceFilter {
    /**
     * A filter whose negations have moved inward, until they stand before comparisons.
     *
     * @param comparison null if it joins parts
     * @param flag for a comparison, whether it is negated; otherwise whether all the parts must hold, or only one
     */
    private record Term(Filter.@Nullable Comparison comparison, boolean flag, List<Term> parts) {
        static final Filter.Fold<Term> OF = new Filter.Fold<>() {
            @Override
            public Term comparison(Filter.Comparison comparison) {
                return new Term(comparison, false, List.of());
            }

            @Override
            public Term and(List<Term> parts) {
                return new Term(null, true, parts);
            }

            @Override
            public Term or(List<Term> parts) {
                return new Term(null, false, parts);
            }

            @Override
            public Term not(Term inner) {
                return new Term(
                        inner.comparison,
                        !inner.flag,
                        inner.parts.stream().map(this::not).toList());
            }

            @Override
            public Term raw(Filter raw) {
                throw new IllegalArgumentException("Raw text is sent as it is");
            }
        };

        boolean isNegated() {
            return comparison != null && flag;
        }

        boolean needsAll() {
            return comparison == null && flag;
        }
    }

    private final Dialect dialect;

    private final boolean negatesAbsence;

    /** {@code negatesAbsence} says that the service's {@code not} holds for a row that lacks the property. */
    ServiceFilter(Dialect dialect, boolean negatesAbsence) {
        this.negatesAbsence = negatesAbsence;
        this.dialect = dialect;
    }

    /** Clauses that must all hold, and that cost no more than the room. */
    List<Clause> fit(List<Filter> conditions, int room) {
        return fitAll(
                conditions.stream().map(condition -> condition.fold(Term.OF)).toList(), room);
    }

    /** Each condition first gets its brief form, the cheapest first, and then its full one while there is room. */
    private List<Clause> fitAll(List<Term> terms, int room) {
        List<Map.Entry<Term, Clause>> brief = terms.stream()
                .map(term -> Map.entry(term, write(term, true)))
                .sorted(Comparator.comparing((Map.Entry<Term, Clause> entry) ->
                                entry.getValue().cost())
                        .thenComparing(entry -> entry.getValue().text()))
                .toList();
        List<Clause> chosen = new ArrayList<>();
        int left = room;
        for (Map.Entry<Term, Clause> entry : brief) {
            Clause clause = entry.getValue().cost() <= left ? entry.getValue() : shrink(entry.getKey(), left);
            chosen.add(clause);
            left -= clause.cost();
        }
        for (int i = 0; i < chosen.size() && left > 0; i++) {
            Clause full = write(brief.get(i).getKey(), false);
            if (full.isAnyRow() || full.cost() - chosen.get(i).cost() > left) continue;
            left -= full.cost() - chosen.get(i).cost();
            chosen.set(i, full);
        }
        chosen.removeIf(Clause::isAnyRow);
        return chosen;
    }

    private Clause shrink(Term term, int room) {
        if (room <= 0 || term.comparison != null) return Clause.ANY_ROW;
        if (term.needsAll()) return Clause.allOf(fitAll(term.parts, room));
        List<Term> disjuncts = term.parts;
        if (disjuncts.size() > room) return Clause.allOf(fit(range(disjuncts), room));
        return Clause.anyOf(disjuncts.stream()
                .map(part -> Clause.allOf(fitAll(List.of(part), room / disjuncts.size())))
                .toList());
    }

    /** The bounds of a list of values of one property and type, or none if these are something else. */
    private static List<Filter> range(List<Term> disjuncts) {
        Filter.Comparison first = disjuncts.get(0).comparison;
        if (first == null) return List.of();
        List<Object> values = new ArrayList<>();
        for (Term term : disjuncts) {
            Filter.Comparison test = term.comparison;
            if (test == null
                    || term.isNegated()
                    || test.operator() != Filter.Operator.EQ
                    || !test.property().equals(first.property())
                    || test.value().getClass() != first.value().getClass()) {
                return List.of();
            }
            values.add(test.value());
        }
        // The service's order for the other types is not known.
        if (!(first.value() instanceof String || first.value() instanceof Number || first.value() instanceof Instant)) {
            return List.of();
        }
        values.sort(null);
        return Filter.between(first.property(), values.get(0), values.get(values.size() - 1))
                .conjuncts();
    }

    private Clause write(Term term, boolean brief) {
        if (term.comparison != null) return write(term.comparison, term.isNegated(), brief);
        List<Clause> parts = term.parts.stream()
                .map(part -> write(part, brief))
                .sorted(Comparator.comparing(Clause::text))
                .toList();
        return term.needsAll() ? Clause.allOf(parts) : Clause.anyOf(parts);
    }

    private Clause write(Filter.Comparison comparison, boolean negated, boolean brief) {
        String property = comparison.property();
        // Cosmos DB answers a filter on Timestamp with no rows.
        if (dialect == Dialect.COSMOS && property.equals("Timestamp")) return Clause.ANY_ROW;
        boolean everyRowHasIt = ServiceLimits.SYSTEM_PROPERTIES.contains(property);
        // Where no row lacks the property, the opposite operator does what a not would.
        Filter.Operator operator = negated ? comparison.operator().opposite() : comparison.operator();
        if (negated && !everyRowHasIt && !negatesAbsence) return Clause.ANY_ROW;
        KeyRange texts = TextOrder.rangeOf(operator, comparison.value());
        if (texts != null && !TextOrder.widen(texts).equals(texts)) {
            if (negated && !everyRowHasIt) return Clause.ANY_ROW;
            return Filter.within(property, TextOrder.widen(texts))
                    .map(Clause::of)
                    .orElse(Clause.ANY_ROW);
        }
        if (everyRowHasIt) return Clause.of(property, operator, comparison.value());
        ComparisonClauses clauses = new ComparisonClauses(comparison);
        if (dialect == Dialect.COSMOS) return negated ? Clause.ANY_ROW : clauses.withoutNot();
        if (!negated) return clauses.atLeast(brief);
        Clause certain = clauses.atMost();
        return certain == null ? Clause.ANY_ROW : certain.not();
    }
}
