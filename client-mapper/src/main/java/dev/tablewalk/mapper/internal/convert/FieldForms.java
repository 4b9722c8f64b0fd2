package dev.tablewalk.mapper.internal.convert;

import dev.tablewalk.mapper.Converter;
import dev.tablewalk.mapper.internal.reflect.JavaTypes;
import dev.tablewalk.model.EdmType;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All the ways in which a field's values can be stored. The first is the one that is written.
 *
 * @param declared whether the user has listed them, which makes filters compare values and not stored forms
 * @param rank what values are compared by, or null if the first form serves
 */
public record FieldForms(
        List<StoredForm> all, boolean declared, @Nullable Function<Object, BigDecimal> rank) {
    /** {@code own} is the field's converter, if it has one; {@code types} are those of its {@code @Stored}. */
    public static FieldForms of(Type type, @Nullable Converter<?, ?> own, List<EdmType> types, TypeRules rules) {
        Class<?> boxed = JavaTypes.boxed(JavaTypes.raw(type));
        if (own != null && !types.isEmpty()) {
            throw new IllegalArgumentException("its converter decides its stored type; see Converter.alsoReading");
        }
        Converter<?, ?> converter =
                own != null || !types.isEmpty() ? own : rules.converters().get(boxed);
        if (converter != null) {
            List<StoredForm> forms = Stream.<Converter<?, ?>>concat(
                            Stream.of(converter), converter.alsoReads().stream())
                    .map(each -> StoredForm.of(each, true))
                    .toList();
            if (forms.stream().map(StoredForm::type).distinct().count() < forms.size()) {
                throw new IllegalArgumentException("its converter reads one stored type in two ways");
            }
            return new FieldForms(forms, forms.size() > 1, null);
        }
        Optional<ValueRecord> record = ValueRecord.of(type);
        if (record.isPresent()) {
            return of(record.get().content(), null, types, rules).around(record.get());
        }
        if (!types.isEmpty()) {
            return new FieldForms(
                    types.stream().map(stored -> declaredForm(boxed, stored)).toList(),
                    true,
                    DeclaredForms.rank(boxed));
        }
        return usual(type, boxed);
    }

    private static StoredForm declaredForm(Class<?> type, EdmType stored) {
        StoredForm form = DeclaredForms.find(type, stored);
        if (form != null) return form;
        List<EdmType> possible = Stream.of(EdmType.values())
                .filter(other -> DeclaredForms.find(type, other) != null)
                .toList();
        throw new IllegalArgumentException("a " + type.getSimpleName() + " cannot be stored as " + stored
                + (possible.isEmpty() ? "" : ", only as " + possible) + "; use @Convert");
    }

    /** A date that is written as text also reads a DateTime, which is how other programs store it. */
    private static FieldForms usual(Type type, Class<?> boxed) {
        if (boxed == Date.class) return of(type, null, List.of(EdmType.DATE_TIME), TypeRules.NONE);
        Converter<?, ?> converter = BuiltInConverters.forType(boxed);
        if (converter == null) {
            throw new IllegalArgumentException(
                    "the service has no type for " + type.getTypeName() + "; use @Json, @Flatten, @Convert or @Ignore");
        }
        boolean text = converter.storedType() == String.class && boxed != String.class && !boxed.isEnum();
        StoredForm written = StoredForm.of(converter, !text);
        boolean date = text && DateType.of(boxed) != null;
        return new FieldForms(
                date ? List.of(written, declaredForm(boxed, EdmType.DATE_TIME)) : List.of(written),
                false,
                boxed == BigDecimal.class || boxed == BigInteger.class ? DeclaredForms.rank(boxed) : null);
    }

    private FieldForms around(ValueRecord record) {
        Function<Object, BigDecimal> inner = rank;
        return new FieldForms(
                all.stream().map(form -> form.around(record)).toList(),
                declared,
                inner == null ? null : value -> inner.apply(record.unwrap(value)));
    }

    public StoredForm written() {
        return all.get(0);
    }

    /**
     * The form that reads this stored value, or null. One for Int64 or Double also reads an Int32. Unless the types are declared, a form for a number
     * reads any other that it holds exactly, so that a field can be widened while its older version runs.
     */
    public @Nullable StoredForm reading(Object stored) {
        for (StoredForm form : all) {
            if (form.type().javaType() == stored.getClass()) return form;
        }
        if (!declared
                && stored instanceof Number
                && Number.class.isAssignableFrom(written().type().javaType())) return written();
        if (!(stored instanceof Integer)) return null;
        return all.stream()
                .filter(form -> form.type() == EdmType.INT64 || form.type() == EdmType.DOUBLE)
                .findFirst()
                .orElse(null);
    }
}
