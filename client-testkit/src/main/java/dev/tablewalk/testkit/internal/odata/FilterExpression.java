package dev.tablewalk.testkit.internal.odata;

import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A parsed $filter. */
sealed interface FilterExpression {
    boolean test(Function<String, @Nullable Object> row);

    /** True when all parts are; so with no parts, always. */
    record All(List<FilterExpression> parts) implements FilterExpression {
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
        public boolean test(Function<String, @Nullable Object> row) {
            return parts.stream().anyMatch(part -> part.test(row));
        }
    }

    record Not(FilterExpression part) implements FilterExpression {
        @Override
        public boolean test(Function<String, @Nullable Object> row) {
            return !part.test(row);
        }
    }

    /** False, even for ne, when the property is missing or of another type than the literal. */
    record Compare(String property, String operator, Object literal) implements FilterExpression {
        @Override
        public boolean test(Function<String, @Nullable Object> row) {
            Object value = row.apply(property);
            if (value == null || value.getClass() != literal.getClass()) return false;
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

        @SuppressWarnings("unchecked") // Both sides have one class, and the other six are Comparable.
        private int order(Object value) {
            if (value instanceof byte[] bytes) return Arrays.compareUnsigned(bytes, (byte[]) literal);
            if (value instanceof UUID) return value.toString().compareTo(literal.toString());
            return ((Comparable<Object>) value).compareTo(literal);
        }
    }
}
