package dev.tablewalk.model;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Filters joined by "and" or by "or". */
final class Junction extends Filter {
    private final String word;
    private final List<Filter> parts;

    private Junction(String word, List<Filter> parts) {
        this.word = word;
        this.parts = List.copyOf(parts);
    }

    static Filter of(String word, List<Filter> filters) {
        List<Filter> parts = new ArrayList<>();
        for (Filter filter : filters) {
            if (filter instanceof Junction same && same.word.equals(word)) {
                parts.addAll(same.parts);
            } else {
                parts.add(filter);
            }
        }
        return parts.size() == 1 ? parts.get(0) : new Junction(word, parts);
    }

    @Override
    public List<Filter> conjuncts() {
        return word.equals("and") ? parts : List.of(this);
    }

    @Override
    public Filter mapComparisons(Function<Comparison, Filter> replacement) {
        return of(
                word,
                parts.stream().map(part -> part.mapComparisons(replacement)).toList());
    }

    @Override
    public int comparisonCount() {
        return parts.stream().mapToInt(Filter::comparisonCount).sum();
    }

    /** Sorted, so that a cursor still fits when another process builds the same filter from an unordered set. */
    @Override
    public String toOData() {
        return parts.stream().map(Filter::toOData).sorted().collect(Collectors.joining(" " + word + " ", "(", ")"));
    }
}
