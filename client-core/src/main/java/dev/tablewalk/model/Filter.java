package dev.tablewalk.model;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.internal.text.Text;
import dev.tablewalk.keys.KeyRange;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A condition on rows. Immutable. Values are escaped here, so users' text is safe to pass.
 *
 * <p>Numbers compare by value, whether they are Int32, Int64 or Double. A comparison with a value of any other type than
 * the stored one is false, and so is any comparison on an absent property, even {@link #ne}. A query checks each row that
 * the service returns, so this holds whatever the service does, and a filter may have any length.
 *
 * <p>Two filters are equal if they have the same parts, in whatever order.
 *
 * <pre>{@code
 * Filter thick = Filter.gt("Pages", 500).and(Filter.startsWith("Title", userText));
 * Filter typed = Filter.parse("Published ge datetime'2020-01-01T00:00:00Z'");
 * boolean meets = thick.matches(book);
 * }</pre>
 */
public abstract sealed class Filter permits Filter.Comparison, Junction, Negation, RawFilter {
    /** Filters are worked on by recursion, and the service itself refuses far less than this. */
    static final int MAX_DEPTH = 200;

    /** How many levels of not, and and or lie within it. A chain of one operator is one level. */
    final int depth;

    /** Made when first needed. Threads that race make equal ones. */
    private volatile @Nullable Predicate<Entity> matcher;

    Filter() {
        this(0);
    }

    Filter(int depth) {
        if (depth > MAX_DEPTH) {
            throw new IllegalArgumentException("The filter is nested over " + MAX_DEPTH
                    + " levels deep; a chain of and, or of or, counts as one level");
        }
        this.depth = depth;
    }

    /** Equal to. */
    public static Filter eq(String property, Object value) {
        return compare(property, Operator.EQ, value);
    }

    /** Present, and not equal to. */
    public static Filter ne(String property, Object value) {
        return compare(property, Operator.NE, value);
    }

    /** Greater than. */
    public static Filter gt(String property, Object value) {
        return compare(property, Operator.GT, value);
    }

    /** Greater than or equal to. */
    public static Filter ge(String property, Object value) {
        return compare(property, Operator.GE, value);
    }

    /** Less than. */
    public static Filter lt(String property, Object value) {
        return compare(property, Operator.LT, value);
    }

    /** Less than or equal to. */
    public static Filter le(String property, Object value) {
        return compare(property, Operator.LE, value);
    }

    /** A comparison whose operator is chosen at run time. */
    public static Filter compare(String property, Operator operator, Object value) {
        return new Comparison(property, operator, value);
    }

    /** From {@code low} to {@code high}, both included. Two comparisons. */
    public static Filter between(String property, Object low, Object high) {
        return ge(property, low).and(le(property, high));
    }

    /** A string that starts with the prefix. Two comparisons. */
    public static Filter startsWith(String property, String prefix) {
        int end = prefix.length() - 1;
        // A key range steps over the characters that keys forbid, but other properties may hold them.
        Optional<String> upper = end >= 0 && prefix.charAt(end) < 0xD7FF
                ? Optional.of(prefix.substring(0, end) + (char) (prefix.charAt(end) + 1))
                : KeyRange.prefix(prefix).upper();
        Filter lower = ge(property, prefix);
        return upper.map(bound -> lower.and(lt(property, bound))).orElse(lower);
    }

    /** A key, or another string, that lies in a range. Empty if the range has no bound, so that there is nothing to test. */
    public static Optional<Filter> within(String property, KeyRange range) {
        if (range.single().isPresent()) {
            return Optional.of(eq(property, range.single().get()));
        }
        Optional<Filter> lower =
                range.lower().map(key -> compare(property, range.includesLower() ? Operator.GE : Operator.GT, key));
        Optional<Filter> upper =
                range.upper().map(key -> compare(property, range.includesUpper() ? Operator.LE : Operator.LT, key));
        return lower.isPresent() && upper.isPresent()
                ? Optional.of(lower.get().and(upper.get()))
                : lower.isPresent() ? lower : upper;
    }

    /** Equal to one of the values; with none, no row matches. The key index is of no help; for whole keys, use {@code getAll}. */
    public static Filter in(String property, Collection<?> values) {
        // No key sorts before the empty one.
        if (values.isEmpty()) return lt("PartitionKey", "");
        return Junction.of(
                "or", values.stream().map(value -> eq(property, value)).toList());
    }

    /** The opposite, which takes in rows that lack the property. */
    public static Filter not(Filter filter) {
        return new Negation(filter);
    }

    /**
     * Reads OData, such as {@code Pages gt 100 and Published lt datetime'1900-01-01T00:00:00Z'}, into a typed filter.
     *
     * @throws IllegalArgumentException naming the mistake and its place
     */
    public static Filter parse(String odata) {
        return FilterParser.parse(odata);
    }

    /**
     * An OData expression, sent as it is: never build one from users' text. It cannot reach outside its own parentheses.
     * Rows are not checked against it, nor against comparisons that are joined to it by {@code or} or {@code not}; those
     * find only values of their own type. Prefer {@link #parse}.
     *
     * @throws IllegalArgumentException if its quotes or parentheses do not pair up
     */
    public static Filter raw(String odata) {
        return new RawFilter(odata);
    }

    /** Both this and the other. */
    public final Filter and(Filter other) {
        return Junction.of("and", List.of(this, other));
    }

    /** This, the other or both. */
    public final Filter or(Filter other) {
        return Junction.of("or", List.of(this, other));
    }

    /** The conditions that must all hold: the parts of an {@code and}, or else this filter alone. */
    public List<Filter> conjuncts() {
        return List.of(this);
    }

    /** The conditions of which one must hold: the parts of an {@code or}, or else this filter alone. */
    public List<Filter> disjuncts() {
        return List.of(this);
    }

    /** The filter inside a {@link #not}, or empty if this is none. */
    public Optional<Filter> negated() {
        return Optional.empty();
    }

    /**
     * Whether a row meets this condition.
     *
     * @throws IllegalStateException if the answer depends on a {@link #raw} part
     * @throws IllegalArgumentException if it depends on a value that no property can hold
     */
    public boolean matches(Entity row) {
        Predicate<Entity> known = matcher;
        if (known == null) {
            known = FilterMatcher.of(this);
            matcher = known;
        }
        return known.test(row);
    }

    /** Works out one result for a filter from those for its parts. */
    public interface Fold<R> {
        /** For one property against one value. */
        R comparison(Comparison comparison);

        /** For two or more conditions that must all hold. A chain of them comes as one list. */
        R and(List<R> parts);

        /** For two or more conditions of which one must hold. */
        R or(List<R> parts);

        /** For the opposite of a condition. */
        R not(R inner);

        /** For OData text that was given to {@link Filter#raw}. */
        R raw(Filter raw);
    }

    /** Goes through the filter from its comparisons outward, to evaluate, print or rewrite it. */
    public final <R> R fold(Fold<R> fold) {
        if (this instanceof Comparison comparison) return fold.comparison(comparison);
        if (this instanceof Negation negation) return fold.not(negation.inner.fold(fold));
        if (!(this instanceof Junction junction)) return fold.raw(this);
        List<R> parts = junction.parts().stream().map(part -> part.fold(fold)).toList();
        return junction.isAnd() ? fold.and(parts) : fold.or(parts);
    }

    /** The comparisons, and the raw parts, from left to right. */
    public final List<Filter> leaves() {
        return fold(FilterFolds.LEAVES);
    }

    /** This filter with each comparison replaced. Raw parts stay as they are. */
    public Filter mapComparisons(Function<Comparison, Filter> replacement) {
        return fold(FilterFolds.replacing(replacement));
    }

    /** How many comparisons it has. */
    public int comparisonCount() {
        return leaves().stream()
                .mapToInt(leaf -> leaf instanceof RawFilter raw ? raw.comparisons : 1)
                .sum();
    }

    /**
     * The {@code $filter} text, in a canonical form.
     *
     * @throws IllegalArgumentException if a value has no literal in OData
     */
    public String toOData() {
        return fold(FilterFolds.ODATA);
    }

    @Override
    public final String toString() {
        try {
            return Text.printable(toOData(), 2000);
        } catch (IllegalArgumentException e) {
            return "(" + e.getMessage() + ")";
        }
    }

    /** How a property and a value compare. */
    public enum Operator {
        EQ,
        NE,
        GT,
        GE,
        LT,
        LE;

        /** Such as {@code LE} for {@code GT}. Unlike a {@link Filter#not}, it too is false for an absent property. */
        public Operator opposite() {
            return switch (this) {
                case EQ -> NE;
                case NE -> EQ;
                case GT -> LE;
                case GE -> LT;
                case LT -> GE;
                case LE -> GT;
            };
        }
    }

    /** One property against one value. The value's class is checked by the query, which may convert it first. */
    public static final class Comparison extends Filter {
        private final String property;
        private final Operator operator;
        private final Object value;

        private Comparison(String property, Operator operator, @Nullable Object value) {
            if (value == null) {
                throw new IllegalArgumentException("Cannot compare " + Text.quote(property)
                        + " with null: the service stores no" + " nulls and has no test for absence");
            }
            this.property = requireNonNull(property);
            this.operator = requireNonNull(operator);
            this.value = value instanceof byte[] bytes ? bytes.clone() : value;
        }

        /** The property's name. */
        public String property() {
            return property;
        }

        /** The operator. */
        public Operator operator() {
            return operator;
        }

        /** The value to compare with. */
        public Object value() {
            return value instanceof byte[] bytes ? bytes.clone() : value;
        }

        @Override
        public boolean matches(Entity row) {
            return ValueOrder.holds(ValueOrder.stored(row, property), operator, ValueOrder.literal(property, value));
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Comparison that
                    && property.equals(that.property)
                    && operator == that.operator
                    && Objects.deepEquals(value, that.value);
        }

        @Override
        public int hashCode() {
            return Arrays.deepHashCode(new Object[] {property, operator.name(), value});
        }
    }
}
