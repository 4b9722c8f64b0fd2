package dev.tablewalk.internal.filter;

import dev.tablewalk.http.Dialect;
import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.model.Filter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * Writes the $filter for typed conditions. It returns every row that meets them, and may return more: where the
 * comparisons do not fit, numbers are first written briefly, then a list of values becomes their range, and last a
 * condition is left out.
 */
final class ServiceFilter {
    /** A filter, or its opposite. Negations move inward as it is taken apart, until they stand before comparisons. */
    private record Term(Filter filter, boolean negated) {
        static Term of(Filter filter, boolean negated) {
            return filter.negated().map(inner -> of(inner, !negated)).orElseGet(() -> new Term(filter, negated));
        }

        List<Term> conjuncts() {
            return terms(negated ? filter.disjuncts() : filter.conjuncts());
        }

        List<Term> disjuncts() {
            return terms(negated ? filter.conjuncts() : filter.disjuncts());
        }

        private List<Term> terms(List<Filter> parts) {
            return parts.stream().map(part -> of(part, negated)).toList();
        }
    }

    private final Dialect dialect;

    ServiceFilter(Dialect dialect) {
        this.dialect = dialect;
    }

    /** Clauses that must all hold, and that cost no more than the room. */
    List<Clause> fit(List<Filter> conditions, int room) {
        return fitAll(
                conditions.stream().map(condition -> Term.of(condition, false)).toList(), room);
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
        if (room <= 0 || term.filter instanceof Filter.Comparison) return Clause.ANY_ROW;
        List<Term> conjuncts = term.conjuncts();
        if (conjuncts.size() > 1) return Clause.allOf(fitAll(conjuncts, room));
        List<Term> disjuncts = term.disjuncts();
        if (disjuncts.size() > room) return Clause.allOf(fit(range(disjuncts), room));
        return Clause.anyOf(disjuncts.stream()
                .map(part -> Clause.allOf(fitAll(List.of(part), room / disjuncts.size())))
                .toList());
    }

    /** The bounds of a list of values of one property and type, or none if these are something else. */
    private static List<Filter> range(List<Term> disjuncts) {
        if (!(disjuncts.get(0).filter instanceof Filter.Comparison first)) return List.of();
        List<Object> values = new ArrayList<>();
        for (Term term : disjuncts) {
            if (term.negated
                    || !(term.filter instanceof Filter.Comparison test)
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
        if (term.filter instanceof Filter.Comparison comparison) return write(comparison, term.negated, brief);
        List<Term> conjuncts = term.conjuncts();
        List<Clause> parts = (conjuncts.size() > 1 ? conjuncts : term.disjuncts())
                .stream()
                        .map(part -> write(part, brief))
                        .sorted(Comparator.comparing(Clause::text))
                        .toList();
        return conjuncts.size() > 1 ? Clause.allOf(parts) : Clause.anyOf(parts);
    }

    private Clause write(Filter.Comparison comparison, boolean negated, boolean brief) {
        String property = comparison.property();
        // Cosmos DB answers a filter on Timestamp with no rows.
        if (dialect == Dialect.COSMOS && property.equals("Timestamp")) return Clause.ANY_ROW;
        if (ServiceLimits.SYSTEM_PROPERTIES.contains(property)) {
            // Every row has these, so the opposite operator does what a not would.
            return Clause.of(
                    property, negated ? comparison.operator().opposite() : comparison.operator(), comparison.value());
        }
        ComparisonClauses clauses = new ComparisonClauses(comparison);
        if (dialect == Dialect.COSMOS) return negated ? Clause.ANY_ROW : clauses.withoutNot();
        if (!negated) return clauses.atLeast(brief);
        Clause certain = clauses.atMost();
        return certain == null ? Clause.ANY_ROW : certain.not();
    }
}
