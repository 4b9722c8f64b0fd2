package dev.tablewalk.mapper.internal.query;

import dev.tablewalk.mapper.internal.convert.FieldForms;
import dev.tablewalk.mapper.internal.convert.StoredForm;
import dev.tablewalk.mapper.internal.model.ColumnMapping;
import dev.tablewalk.model.EdmType;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityDataException;
import dev.tablewalk.model.Filter;
import dev.tablewalk.spi.Limits;
import dev.tablewalk.spi.RowTest;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Translates a comparison on a field that is stored as a property. */
record ColumnComparison(ColumnMapping column, Filter.Operator operator, Object value) {

    static Translation translate(ColumnMapping column, Filter.Operator operator, Object given) {
        if (column.isLarge() || column.isJsonContainer()) {
            throw new IllegalArgumentException(column.label()
                    + (column.isLarge() ? " is spread over several properties" : " is stored as JSON text")
                    + ", which the service cannot look into; test it in your own code, with the query's filter(...)");
        }
        FieldForms forms = column.forms();
        if (!isEquality(operator)
                && forms.rank() == null
                && !forms.written().converter().keepsOrder()) {
            throw new IllegalArgumentException(
                    column.label() + " is stored in a form that does not sort as its values do, so only eq and ne work;"
                            + " store it through a converter that keeps the order, or choose its type with @Stored");
        }
        ColumnComparison comparison = new ColumnComparison(column, operator, column.coerce(given));
        if (forms.declared() || column.slot().valueNames().size() > 1) return comparison.byValue();
        if (forms.rank() == null) return comparison.byStoredForm();
        // A decimal has many spellings, such as 10 and 10.00.
        Translation byValue = comparison.byValue();
        return new Translation(byValue.stored(), comparison.byStoredForm().fingerprinted(), byValue.test());
    }

    private static boolean isEquality(Filter.Operator operator) {
        return operator == Filter.Operator.EQ || operator == Filter.Operator.NE;
    }

    private Translation byStoredForm() {
        Object literal = column.toStored(value);
        Object fallback = column.storedDefault();
        // Rows that lack the property read as the default, and only a negation takes them in.
        boolean negated = fallback != null && Translation.holds(operator, order(fallback, literal));
        Filter.Operator sent = negated ? operator.opposite() : operator;
        Filter written = Filter.compare(column.storedName(), sent, literal);
        Filter either = column.forms().all().size() == 1 ? written : written.or(asDate(sent));
        return negated
                ? new Translation(Filter.not(either), Filter.not(written), null)
                : new Translation(either, written, null);
    }

    /** For a date that is written as text, and that other programs may have stored as a DateTime. */
    private Filter asDate(Filter.Operator sent) {
        Instant time = (Instant) column.forms().all().get(1).converter().toStored(value);
        Filter comparison = Filter.compare(column.storedName(), sent, time);
        if (hasLiteral(comparison)) return comparison;
        // It lies before or after every date that the service stores.
        return Translation.holds(sent, time.isBefore(Limits.FIRST_DATE) ? 1 : -1)
                ? Filter.ge(column.storedName(), Limits.FIRST_DATE)
                : Translation.NO_ROW;
    }

    @SuppressWarnings("unchecked") // Both are of the stored type, and all of those but byte[] are Comparable.
    private static int order(Object one, Object other) {
        return one instanceof byte[] bytes
                ? Arrays.compareUnsigned(bytes, (byte[]) other)
                : ((Comparable<Object>) one).compareTo(other);
    }

    /** The service narrows the rows as far as it can, and the value that each reads as decides. */
    private Translation byValue() {
        Predicate<Object> meets = meaning();
        Object fallback = column.storedDefault();
        List<Filter> candidates = column.slot().valueNames().stream()
                .flatMap(name -> column.forms().all().stream().map(form -> candidates(name, form)))
                .toList();
        boolean anyRow = candidates.contains(Translation.ANY_ROW)
                || (fallback != null
                        && meets.test(column.forms().written().converter().fromStored(fallback)));
        Function<Object, BigDecimal> rank = column.forms().rank();
        Filter named = Filter.compare(
                column.storedName(),
                operator,
                rank == null ? column.toStored(value) : rank.apply(value).toString());
        Predicate<Entity> test = row -> {
            try {
                Object actual = column.read(row);
                return actual != null && meets.test(actual);
            } catch (EntityDataException noValueOfItsType) {
                return false;
            }
        };
        return new Translation(
                anyRow
                        ? Translation.ANY_ROW
                        : candidates.stream().reduce(Filter::or).orElseThrow(),
                named,
                new RowTest(test, Set.copyOf(column.slot().names())));
    }

    private Predicate<Object> meaning() {
        Function<Object, BigDecimal> rank = column.forms().rank();
        if (rank != null) {
            BigDecimal literal = rank.apply(value);
            return actual -> Translation.holds(operator, rank.apply(actual).compareTo(literal));
        }
        Filter stored = Filter.compare("Value", operator, column.toStored(value));
        return actual -> stored.matches(Entity.builder("", "")
                .unchecked()
                .set("Value", column.toStored(actual))
                .build());
    }

    /** The rows that hold the value in this form and may meet the comparison. */
    private Filter candidates(String name, StoredForm form) {
        Filter anyOfItsType = switch (form.type()) {
            case STRING -> Filter.ge(name, "");
            case DATE_TIME -> Filter.ge(name, Limits.FIRST_DATE);
            default -> Translation.ANY_ROW;
        };
        // A date that is cut on reading is stored as itself or a little later.
        boolean cutDate = !form.unique() && form.type() == EdmType.DATE_TIME && operator != Filter.Operator.LE;
        if (!cutDate
                && !(form.unique() && (isEquality(operator) || form.converter().keepsOrder()))) {
            return anyOfItsType;
        }
        try {
            Filter narrow = Filter.compare(
                    name,
                    cutDate && operator == Filter.Operator.EQ ? Filter.Operator.GE : operator,
                    form.converter().toStored(value));
            return hasLiteral(narrow) ? narrow : anyOfItsType;
        } catch (IllegalArgumentException | ArithmeticException doesNotFitThisForm) {
            return anyOfItsType;
        }
    }

    private static boolean hasLiteral(Filter comparison) {
        try {
            comparison.toOData();
            return true;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }
}
