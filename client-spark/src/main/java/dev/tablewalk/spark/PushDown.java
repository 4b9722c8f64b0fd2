package dev.tablewalk.spark;

import dev.tablewalk.model.EdmType;
import dev.tablewalk.model.Filter;
import dev.tablewalk.model.Filter.Operator;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.sources.And;
import org.apache.spark.sql.sources.EqualNullSafe;
import org.apache.spark.sql.sources.EqualTo;
import org.apache.spark.sql.sources.GreaterThan;
import org.apache.spark.sql.sources.GreaterThanOrEqual;
import org.apache.spark.sql.sources.In;
import org.apache.spark.sql.sources.LessThan;
import org.apache.spark.sql.sources.LessThanOrEqual;
import org.apache.spark.sql.sources.Not;
import org.apache.spark.sql.sources.Or;
import org.apache.spark.sql.sources.StringStartsWith;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Spark's filters as the service's, where the service's keeps every row that Spark's would. */
final class PushDown {
    private final StructType schema;
    private final Settings settings;

    PushDown(StructType schema, Settings settings) {
        this.schema = schema;
        this.settings = settings;
    }

    /** Keys are strings and never null, so there the two agree exactly. Spark checks all other filters again. */
    static boolean isExact(org.apache.spark.sql.sources.Filter filter) {
        return Columns.KEYS.containsAll(List.of(filter.references()));
    }

    /**
     * How many comparisons a filter takes up. A typed one takes none, since the client fits it in. In one with raw parts, each
     * typed comparison may get a second, to pin its type.
     */
    static int cost(Filter filter) {
        int doubled = filter.mapComparisons(test -> test.and(test)).comparisonCount();
        return doubled == 2 * filter.comparisonCount() ? 0 : doubled;
    }

    Optional<Filter> translate(org.apache.spark.sql.sources.Filter filter) {
        try {
            // Where a value of another type is null by request, no comparison holds for it in Spark either.
            Optional<Filter> result = attempt(filter)
                    .map(ours -> settings.corruptColumn().isEmpty()
                            ? keepingMisfits(ours, List.of(filter.references()))
                            : ours);
            result.ifPresent(Filter::toOData);
            return result;
        } catch (IllegalArgumentException noLiteral) {
            return Optional.empty();
        }
    }

    /**
     * The same rows, and also those with a value of another type, so that they are reported. The client's own filters find no
     * difference between types of numbers, so for those this is raw text, and Spark does the checking.
     */
    private Filter keepingMisfits(Filter filter, List<String> columns) {
        List<String> misfits = columns.stream()
                .distinct()
                .flatMap(column -> otherNumbers(column).stream())
                .toList();
        // Cosmos DB needs the client's check for Timestamp.
        if (misfits.isEmpty() || columns.contains("Timestamp")) return filter.mapComparisons(PushDown::notTheOpposite);
        return filter.mapComparisons(
                        test -> test.value() instanceof Number ? Filter.raw(test.toOData()) : notTheOpposite(test))
                .or(Filter.raw(String.join(" or ", misfits)));
    }

    /**
     * Holds for all values but those of a column's type of number. The service may compare a literal with a wider type by value.
     * An Int64 literal comes after a Double one, since Azurite fails where it meets another number.
     */
    private Optional<String> otherNumbers(String column) {
        if (Columns.isSystem(column)) return Optional.empty();
        String isDouble = Filter.ge(column, -1e19).toOData();
        String isLong = Filter.ge(column, -Long.MAX_VALUE).toOData();
        return type(column).map(type -> switch (type) {
            case INT32 ->
                "not (" + Filter.ge(column, Integer.MIN_VALUE).toOData() + ") or " + isDouble + " or " + isLong;
            case INT64 -> isDouble + " or not (" + isLong + ")";
            case DOUBLE -> "not (" + isDouble + ")";
            default -> null;
        });
    }

    /** A value of another type meets no comparison, so it meets this. */
    private static Filter notTheOpposite(Filter.Comparison test) {
        if (Columns.isSystem(test.property())) return test;
        return Filter.not(Filter.compare(test.property(), test.operator().opposite(), test.value()));
    }

    private Optional<Filter> attempt(org.apache.spark.sql.sources.Filter filter) {
        if (filter instanceof And both) {
            return attempt(both.left()).flatMap(left -> attempt(both.right()).map(left::and));
        }
        if (filter instanceof Or either) {
            return attempt(either.left())
                    .flatMap(left -> attempt(either.right()).map(left::or));
        }
        if (filter instanceof EqualTo f) return compare(f.attribute(), Operator.EQ, f.value());
        if (filter instanceof EqualNullSafe f) return compare(f.attribute(), Operator.EQ, f.value());
        if (filter instanceof GreaterThan f) return compare(f.attribute(), Operator.GT, f.value());
        if (filter instanceof GreaterThanOrEqual f) return compare(f.attribute(), Operator.GE, f.value());
        if (filter instanceof LessThan f) return compare(f.attribute(), Operator.LT, f.value());
        if (filter instanceof LessThanOrEqual f) return compare(f.attribute(), Operator.LE, f.value());
        // No other negation: the service's takes in rows that lack the property, and Spark's does not.
        if (filter instanceof Not not && not.child() instanceof EqualTo f) {
            return compare(f.attribute(), Operator.NE, f.value());
        }
        if (filter instanceof StringStartsWith f) {
            return type(f.attribute())
                    .filter(EdmType.STRING::equals)
                    .map(type -> Filter.startsWith(f.attribute(), f.value()));
        }
        if (!(filter instanceof In f)) return Optional.empty();
        List<Optional<Filter>> each = Stream.of(f.values())
                .map(value -> compare(f.attribute(), Operator.EQ, value))
                .toList();
        return each.contains(Optional.<Filter>empty())
                ? Optional.empty()
                : each.stream().flatMap(Optional::stream).reduce(Filter::or);
    }

    private Optional<EdmType> type(String column) {
        return Stream.of(schema.fields())
                .filter(field -> field.name().equals(column) && !column.equals(settings.corruptColumn()))
                .filter(field -> settings.pushValueFilters() || Columns.isSystem(column))
                .findFirst()
                .map(Columns::type);
    }

    private Optional<Filter> compare(String column, Operator operator, @Nullable Object value) {
        EdmType type = type(column).orElse(null);
        if (value == null || type == null) return Optional.empty();
        boolean equality = operator == Operator.EQ || operator == Operator.NE;
        if (type == EdmType.DATE_TIME) {
            return time(column, operator, DateTimeUtils.microsToInstant(DateTimeUtils.anyToMicros(value)));
        }
        boolean same = type.javaType().isInstance(value)
                && switch (type) {
                    case INT32, INT64 -> true;
                    case BOOLEAN -> equality;
                    // Spark orders by UTF-8 and the service by UTF-16, which differ from the surrogates up.
                    case STRING -> equality || ((String) value).chars().allMatch(c -> c < 0xD800);
                    // Spark ranks NaN above all numbers.
                    case DOUBLE -> operator == Operator.EQ || operator == Operator.LT || operator == Operator.LE;
                    default -> false;
                };
        return same ? Optional.of(Filter.compare(column, operator, value)) : Optional.empty();
    }

    /** Spark sees microseconds, the service 100 ns and Azurite milliseconds, so the bounds go out to whole milliseconds. */
    private static Optional<Filter> time(String column, Operator operator, Instant time) {
        Instant floor = time.truncatedTo(ChronoUnit.MILLIS);
        Filter from = Filter.ge(column, floor);
        Filter until = Filter.lt(column, floor.plusMillis(1));
        return switch (operator) {
            case GT, GE -> Optional.of(from);
            case LT, LE -> Optional.of(until);
            case EQ -> Optional.of(from.and(until));
            case NE -> Optional.empty();
        };
    }
}
