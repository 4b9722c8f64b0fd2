package dev.tablewalk.testkit.internal.odata;

import dev.tablewalk.testkit.internal.fault.Quirk;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A parsed $filter. */
sealed interface FilterExpression {
    boolean test(Function<String, @Nullable Object> row);

    /** Whether it is false, and not merely unknown for lack of a property. */
    boolean isFalse(Function<String, @Nullable Object> row);

    /** True when all parts are; so with no parts, always. */
    record All(List<FilterExpression> parts) implements FilterExpression {
        @Override
        public boolean isFalse(Function<String, @Nullable Object> row) {
            return parts.stream().anyMatch(part -> part.isFalse(row));
        }

        @Override
        public boolean test(Function<String, @Nullable Object> row) {
            for (FilterExpression part : parts) {
                if (!part.test(row)) return false;
            }
            return true;
        }
    }

    record Any(List<FilterExpression> parts) implements FilterExpression {
        @Override
        public boolean isFalse(Function<String, @Nullable Object> row) {
            return parts.stream().allMatch(part -> part.isFalse(row));
        }

        @Override
        public boolean test(Function<String, @Nullable Object> row) {
            return parts.stream().anyMatch(part -> part.test(row));
        }
    }

    record Not(FilterExpression part, boolean strict) implements FilterExpression {
        @Override
        public boolean isFalse(Function<String, @Nullable Object> row) {
            return part.test(row);
        }

        @Override
        public boolean test(Function<String, @Nullable Object> row) {
            return strict ? part.isFalse(row) : !part.test(row);
        }
    }

    /** False, even for ne, when the property is missing; and when it is of another type than the literal, unless comparisons are loose. */
    record Compare(String property, String operator, Object literal, Set<Quirk> quirks) implements FilterExpression {
        @Override
        public boolean isFalse(Function<String, @Nullable Object> row) {
            return row.apply(property) != null && !test(row);
        }

        @Override
        public boolean test(Function<String, @Nullable Object> row) {
            Object value = row.apply(property);
            if (value == null) return false;
            if (value.getClass() != literal.getClass()) {
                if (!quirks.contains(Quirk.LOOSE_COMPARISONS)) return false;
                boolean widens = (literal instanceof Integer && value instanceof Long)
                        || (literal instanceof Number && value instanceof Double);
                if (!widens) return List.of("lt", "le", "ne").contains(operator);
            }
            if (value instanceof Double number && number.isNaN()) return operator.equals("ne");
            int order = order(value);
            return switch (operator) {
                case "eq" -> order == 0;
                case "ne" -> order != 0;
                case "gt" -> order > 0;
                case "ge" -> order >= 0;
                case "lt" -> order < 0;
                default -> order <= 0;
            };
        }

        @SuppressWarnings("unchecked") // Unless they are numbers, both sides have one class, and it is Comparable.
        private int order(Object value) {
            if (value instanceof Long number) return Long.compare(number, ((Number) literal).longValue());
            if (value instanceof Double number) {
                return number.isInfinite()
                        ? (int) Math.signum(number)
                        : new BigDecimal(number)
                                .compareTo(
                                        literal instanceof Double other
                                                ? new BigDecimal(other)
                                                : BigDecimal.valueOf(((Number) literal).longValue()));
            }
            if (value instanceof byte[] bytes) return Arrays.compareUnsigned(bytes, (byte[]) literal);
            if (value instanceof String text && quirks.contains(Quirk.CODE_POINT_ORDER)) {
                return CodePointOrder.TEXT.compare(text, (String) literal);
            }
            if (value instanceof UUID) return value.toString().compareTo(literal.toString());
            return ((Comparable<Object>) value).compareTo(literal);
        }
    }
}
