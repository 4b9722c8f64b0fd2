package dev.tablewalk.mapper.internal.model;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.internal.text.Text;
import dev.tablewalk.mapper.Converter;
import dev.tablewalk.mapper.internal.convert.BuiltInConverters;
import dev.tablewalk.mapper.internal.convert.ValueCoercion;
import dev.tablewalk.mapper.internal.reflect.JavaTypes;
import dev.tablewalk.model.EdmType;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityDataException;
import dev.tablewalk.model.Filter;
import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One field that is stored as one property. */
public final class ColumnMapping {
    /** The field's name, with those of the fields around it: address.city. */
    private final String path;

    private final String storedName;
    private final String label;
    private final Class<?> declared;
    private final Class<?> boxed;
    private final Converter<Object, Object> converter;
    private final Class<?> storedType;
    private final EdmType edmType;
    private final @Nullable Object storedDefault;

    @SuppressWarnings("unchecked") // Values are checked against both of the converter's types before it sees them.
    ColumnMapping(String owner, String path, String storedName, AttributeSpec attribute) {
        this.path = path;
        this.storedName = storedName;
        label = owner + "." + path;
        declared = JavaTypes.raw(attribute.type());
        boxed = attribute.boxedType();
        Converter<?, ?> chosen = attribute.storage().converter() != null
                ? attribute.storage().converter()
                : BuiltInConverters.forType(boxed);
        if (chosen == null) {
            throw new IllegalArgumentException("the service has no type for "
                    + attribute.type().getTypeName() + "; use @Json, @Flatten, @Convert or @Ignore");
        }
        converter = (Converter<Object, Object>) chosen;
        storedType = JavaTypes.boxed(chosen.storedType());
        edmType = Stream.of(EdmType.values())
                .filter(edm -> edm.javaType() == storedType)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("its converter stores " + storedType.getName()
                        + ", which is none of the eight property types"));
        ServiceLimits.checkPropertyName(storedName);
        Function<Converter<Object, Object>, Object> fallback =
                attribute.storage().storedDefault();
        storedDefault = fallback == null ? null : checkedDefault(fallback, converter);
    }

    public String path() {
        return path;
    }

    public String storedName() {
        return storedName;
    }

    private static Object checkedDefault(
            Function<Converter<Object, Object>, Object> fallback, Converter<Object, Object> converter) {
        try {
            Object stored = fallback.apply(converter);
            requireNonNull(converter.fromStored(stored));
            return stored;
        } catch (RuntimeException e) {
            throw new IllegalArgumentException("its default is not a value of its type: " + e.getMessage(), e);
        }
    }

    /** Whether leaving it out of a selection would make up a value: zero, or the default. */
    public boolean mustBeRead() {
        return declared.isPrimitive() || storedDefault != null;
    }

    @Nullable
    Object read(Entity row) {
        Object stored = row.find(storedName).orElse(null);
        if (stored == null) {
            if (storedDefault != null) {
                return converter.fromStored(storedDefault instanceof byte[] bytes ? bytes.clone() : storedDefault);
            }
            if (declared.isPrimitive()) throw bad(row, "is absent", "; box the field, or give it a @Default", null);
            return null;
        }
        if (stored.getClass() != storedType) {
            if (!(stored instanceof Integer) || (storedType != Long.class && storedType != Double.class)) {
                throw bad(
                        row,
                        "holds " + EdmType.of(stored).orElseThrow(),
                        "; change the field, or add a converter",
                        null);
            }
            stored = row.find(storedName, storedType).orElseThrow();
        }
        try {
            return converter.fromStored(stored);
        } catch (RuntimeException e) {
            throw bad(
                    row,
                    "holds the " + edmType + " " + Text.quote(stored),
                    ": " + Text.printable(String.valueOf(e.getMessage()), 300),
                    e);
        }
    }

    private EntityDataException bad(Entity row, String found, String advice, @Nullable Throwable cause) {
        return new EntityDataException(
                row.key(),
                storedName,
                "Cannot read row " + row.key() + " into " + label + " (" + declared.getSimpleName() + ", stored as "
                        + edmType + "): property " + storedName + " " + found + advice,
                cause);
    }

    Object toStored(Object value) {
        try {
            return requireNonNull(converter.toStored(value), "its converter returned null");
        } catch (RuntimeException e) {
            throw new IllegalArgumentException("Cannot store " + label + ": " + e.getMessage(), e);
        }
    }

    /** The comparison with the stored name and a literal of the stored type. */
    public Filter compare(Filter.Operator operator, Object value) {
        if (operator != Filter.Operator.EQ && operator != Filter.Operator.NE && !converter.keepsOrder()) {
            throw new IllegalArgumentException(
                    label + " is stored in a form that does not sort as its values do, so only eq and ne work;"
                            + " store it through a converter that keeps the order");
        }
        Object literal = toStored(ValueCoercion.coerce(value, boxed, label));
        if (storedDefault == null || !holds(operator, order(storedDefault, literal))) {
            return Filter.compare(storedName, operator, literal);
        }
        // Rows that lack the property read as the default, and only a negation takes them in.
        return Filter.not(Filter.compare(storedName, operator.opposite(), literal));
    }

    @SuppressWarnings("unchecked") // Both are of the stored type, and all of those but byte[] are Comparable.
    private static int order(Object one, Object other) {
        return one instanceof byte[] bytes
                ? Arrays.compareUnsigned(bytes, (byte[]) other)
                : ((Comparable<Object>) one).compareTo(other);
    }

    private static boolean holds(Filter.Operator operator, int order) {
        return switch (operator) {
            case EQ -> order == 0;
            case NE -> order != 0;
            case GT -> order > 0;
            case GE -> order >= 0;
            case LT -> order < 0;
            case LE -> order <= 0;
        };
    }
}
