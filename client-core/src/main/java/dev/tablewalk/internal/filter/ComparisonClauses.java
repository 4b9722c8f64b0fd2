package dev.tablewalk.internal.filter;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.model.EdmType;
import dev.tablewalk.model.Filter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Writes one comparison for a service whose treatment of mixed types is not known. Each clause is right under three rules.
 *
 * <ol>
 *   <li>A literal matches only values of its own type.
 *   <li>An Int32 literal also compares by value with an Int64 or a Double, and an Int64 literal with a Double. For any
 *       other pair, lt, le and ne are true, and the rest false. Azure Storage is reported to do this.
 *   <li>All numbers compare by value in gt, ge, lt and le, but an Int64 literal that meets an Int32 or a Double fails the
 *       request. This is Azurite, so an Int64 literal stands behind another that decides first.
 * </ol>
 */
final class ComparisonClauses {
    private static final BigDecimal MIN_INT = BigDecimal.valueOf(Integer.MIN_VALUE);
    private static final BigDecimal MAX_INT = BigDecimal.valueOf(Integer.MAX_VALUE);

    /** Doubles below this are too rare to be worth a literal of 300 digits. */
    private static final double LOW_DOUBLE = -1e19;

    private static final Map<EdmType, Object> LOWEST = Map.of(
            EdmType.STRING,
            "",
            EdmType.INT32,
            Integer.MIN_VALUE,
            EdmType.INT64,
            -Long.MAX_VALUE,
            EdmType.DOUBLE,
            LOW_DOUBLE,
            EdmType.DATE_TIME,
            ServiceLimits.FIRST_DATE,
            EdmType.GUID,
            new UUID(0, 0));

    private final String property;
    private final Filter.Operator operator;
    private final Object value;

    ComparisonClauses(Filter.Comparison comparison) {
        this(comparison.property(), comparison.operator(), comparison.value());
    }

    private ComparisonClauses(String property, Filter.Operator operator, Object value) {
        this.property = property;
        this.operator = operator;
        this.value = value;
    }

    /** Holds for every row that matches, and for few others. A {@code brief} one takes less room and lets more through. */
    Clause atLeast(boolean brief) {
        if (!(value instanceof Number)) return with(operator, value);
        BigDecimal number = exact();
        if (!isWhole(number)) return fraction(number);
        if (fitsInt(number)) {
            int small = number.intValue();
            if (operator == Filter.Operator.EQ) return equalTo(small, brief);
            // Under the second and third rules, an Int32 literal decides for every number.
            Clause undecided = with(operator.opposite(), small).not();
            if (brief) return undecided;
            return with(operator, small)
                    .or(undecided.and(with(operator, (long) small).or(with(operator, (double) small))));
        }
        if (value instanceof Double) {
            return (operator == Filter.Operator.EQ ? between(value) : with(operator, value)).or(noDouble());
        }
        Clause doubles = operator == Filter.Operator.NE && !isExactDouble()
                ? with(operator.opposite(), value).not()
                : doubles();
        Clause large = with(operator, value)
                .or(
                        isTrueForOtherTypes()
                                ? with(operator.opposite(), value).not().and(doubles)
                                : doubles);
        return holdsForEveryInt(number)
                ? everyInt(number).or(large)
                : everyInt(number).not().and(large);
    }

    private Clause equalTo(int small, boolean brief) {
        if (brief) {
            return with(Filter.Operator.GT, small)
                    .or(with(Filter.Operator.LT, small))
                    .not();
        }
        return between(small).or(with(operator, (double) small)).or(noDouble().and(with(operator, (long) small)));
    }

    /** Equality, said in the way that the third rule compares by value. */
    private Clause between(Object literal) {
        return with(Filter.Operator.GE, literal).and(with(Filter.Operator.LE, literal));
    }

    /** Holds for every Int32 and Int64 under the first two rules, and for no usual number under the third. */
    private Clause noDouble() {
        return with(Filter.Operator.GE, LOW_DOUBLE).not();
    }

    /** A whole number is never equal to it, and compares with it as with the next whole number. */
    private Clause fraction(BigDecimal number) {
        if (operator == Filter.Operator.EQ) return with(operator, value);
        if (operator == Filter.Operator.NE) {
            return with(Filter.Operator.EQ, value).not();
        }
        boolean above = operator == Filter.Operator.GT || operator == Filter.Operator.GE;
        BigDecimal whole = number.setScale(0, above ? RoundingMode.FLOOR : RoundingMode.CEILING);
        if (!fitsInt(whole)) return with(operator, value).or(noDouble());
        return new ComparisonClauses(property, above ? Filter.Operator.GT : Filter.Operator.LT, whole.intValue())
                .atLeast(false);
    }

    /** For the Doubles that compare in this way with an Int64, which may lie between two of them. */
    private Clause doubles() {
        double nearest = ((Number) value).doubleValue();
        if (isExactDouble()) return with(operator, nearest);
        return with(
                switch (operator) {
                    case GT, GE -> Filter.Operator.GE;
                    case LT, LE -> Filter.Operator.LE;
                    default -> operator;
                },
                nearest);
    }

    /** Holds only for rows that match, and for nearly all of those whose value has the literal's type. Null if there is none. */
    @Nullable
    Clause atMost() {
        if (value instanceof Long number && fitsInt(exact())) {
            Clause asInt = requireNonNull(new ComparisonClauses(property, operator, number.intValue()).atMost());
            return asInt.or(with(operator.opposite(), number.intValue()).not().and(requireNonNull(guarded())));
        }
        return guarded();
    }

    /** Under every rule, ge is false for a value of another type. */
    private @Nullable Clause guarded() {
        if (!isTrueForOtherTypes() || ServiceLimits.SYSTEM_PROPERTIES.contains(property)) return with(operator, value);
        if (value instanceof Boolean flag && operator == Filter.Operator.NE) return with(Filter.Operator.EQ, !flag);
        Object lowest = LOWEST.get(EdmType.of(value).orElseThrow());
        if (lowest != null && operator == Filter.Operator.NE && (value instanceof Integer || value instanceof Double)) {
            // Under the third rule, ne is true for an equal Int64.
            return with(Filter.Operator.GT, value)
                    .or(with(Filter.Operator.LT, value).and(with(Filter.Operator.GE, lowest)));
        }
        return lowest == null ? null : with(operator, value).and(with(Filter.Operator.GE, lowest));
    }

    /** For Cosmos DB, whose {@code not} cannot be relied on: one comparison for each type of number. */
    Clause withoutNot() {
        if (!(value instanceof Number)) return with(operator, value);
        BigDecimal number = exact();
        if (!isWhole(number) || (value instanceof Double && !fitsInt(number))) {
            return operator == Filter.Operator.EQ && !isWhole(number) ? with(operator, value) : Clause.ANY_ROW;
        }
        if (operator == Filter.Operator.NE && !isExactDouble()) return Clause.ANY_ROW;
        Clause wide = with(operator, number.longValue()).or(doubles());
        if (fitsInt(number)) return with(operator, number.intValue()).or(wide);
        return holdsForEveryInt(number) ? everyInt(number).or(wide) : wide;
    }

    /** Holds for every Int32, and for no number beyond this one, which is out of their range. */
    private Clause everyInt(BigDecimal number) {
        return number.signum() > 0
                ? with(Filter.Operator.LE, Integer.MAX_VALUE)
                : with(Filter.Operator.GE, Integer.MIN_VALUE);
    }

    private boolean holdsForEveryInt(BigDecimal number) {
        return switch (operator) {
            case EQ -> false;
            case NE -> true;
            case GT, GE -> number.signum() < 0;
            case LT, LE -> number.signum() > 0;
        };
    }

    private boolean isTrueForOtherTypes() {
        return operator == Filter.Operator.LT || operator == Filter.Operator.LE || operator == Filter.Operator.NE;
    }

    private BigDecimal exact() {
        return value instanceof Double number
                ? new BigDecimal(number)
                : BigDecimal.valueOf(((Number) value).longValue());
    }

    private boolean isExactDouble() {
        return new BigDecimal(((Number) value).doubleValue()).compareTo(exact()) == 0;
    }

    private static boolean isWhole(BigDecimal number) {
        return number.stripTrailingZeros().scale() <= 0;
    }

    private static boolean fitsInt(BigDecimal number) {
        return number.compareTo(MIN_INT) >= 0 && number.compareTo(MAX_INT) <= 0;
    }

    private Clause with(Filter.Operator chosen, Object literal) {
        return Clause.of(property, chosen, literal);
    }
}
