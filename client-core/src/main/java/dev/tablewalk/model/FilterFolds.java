package dev.tablewalk.model;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The folds behind a filter's own methods. */
final class FilterFolds {
    static final Filter.Fold<List<Filter>> LEAVES = new Filter.Fold<>() {
        @Override
        public List<Filter> comparison(Filter.Comparison comparison) {
            return List.of(comparison);
        }

        @Override
        public List<Filter> and(List<List<Filter>> parts) {
            return parts.stream().flatMap(List::stream).toList();
        }

        @Override
        public List<Filter> or(List<List<Filter>> parts) {
            return and(parts);
        }

        @Override
        public List<Filter> not(List<Filter> inner) {
            return inner;
        }

        @Override
        public List<Filter> raw(Filter raw) {
            return List.of(raw);
        }
    };

    static final Filter.Fold<String> ODATA = new Filter.Fold<>() {
        @Override
        public String comparison(Filter.Comparison test) {
            return Literals.name(test.property()) + " " + test.operator().name().toLowerCase(Locale.ROOT) + " "
                    + Literals.of(test.property(), test.value());
        }

        @Override
        public String and(List<String> parts) {
            return joined(" and ", parts);
        }

        @Override
        public String or(List<String> parts) {
            return joined(" or ", parts);
        }

        @Override
        public String not(String inner) {
            return "(not (" + inner + "))";
        }

        @Override
        public String raw(Filter raw) {
            return "(" + ((RawFilter) raw).text + ")";
        }
    };

    private FilterFolds() {}

    /** Sorted, so that a cursor still fits when another process builds the same filter from an unordered set. */
    private static String joined(String word, List<String> parts) {
        return parts.stream().sorted().collect(Collectors.joining(word, "(", ")"));
    }

    static Filter.Fold<Filter> replacing(Function<Filter.Comparison, Filter> replacement) {
        return new Filter.Fold<>() {
            @Override
            public Filter comparison(Filter.Comparison comparison) {
                return replacement.apply(comparison);
            }

            @Override
            public Filter and(List<Filter> parts) {
                return Junction.of("and", parts);
            }

            @Override
            public Filter or(List<Filter> parts) {
                return Junction.of("or", parts);
            }

            @Override
            public Filter not(Filter inner) {
                return new Negation(inner);
            }

            @Override
            public Filter raw(Filter raw) {
                return raw;
            }
        };
    }
}
