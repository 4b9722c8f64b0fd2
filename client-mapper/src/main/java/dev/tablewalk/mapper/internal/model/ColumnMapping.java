package dev.tablewalk.mapper.internal.model;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.mapper.Converter;
import dev.tablewalk.mapper.internal.convert.FieldForms;
import dev.tablewalk.mapper.internal.convert.JsonConverter;
import dev.tablewalk.mapper.internal.convert.StoredForm;
import dev.tablewalk.mapper.internal.convert.TypeRules;
import dev.tablewalk.mapper.internal.convert.ValueCoercion;
import dev.tablewalk.mapper.internal.convert.ValueRecord;
import dev.tablewalk.mapper.internal.reflect.JavaTypes;
import dev.tablewalk.model.EdmType;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityDataException;
import dev.tablewalk.spi.Limits;
import dev.tablewalk.spi.Texts;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One field that is stored as one value: how that is converted, and where in the row it lies. */
public final class ColumnMapping {
    /** The field's name, with those of the fields around it: address.city. */
    private final String path;

    private final String storedName;
    private final String label;
    private final Class<?> declared;
    private final Class<?> boxed;
    private final FieldForms forms;
    private final Converter<Object, Object> converter;
    private final Class<?> storedType;
    private final boolean json;
    private final boolean plain;
    private final ValueSlot slot;
    private final @Nullable Object storedDefault;

    /** The properties that the whole class maps, which are no misspellings of this one. */
    private Set<String> mappedNames = Set.of();

    /** {@code names} are its stored name, and then its former ones. */
    ColumnMapping(String owner, String path, List<String> names, AttributeSpec attribute, TypeRules rules) {
        this.path = path;
        storedName = names.get(0);
        label = owner + "." + path;
        declared = JavaTypes.raw(attribute.type());
        boxed = attribute.boxedType();
        AttributeSpec.Storage storage = attribute.storage();
        forms = FieldForms.of(attribute.type(), storage.converter(), storage.types(), rules);
        converter = forms.written().converter();
        storedType = forms.written().type().javaType();
        json = storage.converter() instanceof JsonConverter;
        if (storage.large()
                && (names.size() > 1
                        || forms.declared()
                        || (storedType != String.class && storedType != byte[].class))) {
            throw new IllegalArgumentException(
                    "@Large is for a field that is stored as text or bytes alone, under one name");
        }
        slot = storage.large()
                ? new LargeSlot(storedName, storedType == String.class)
                : names.size() > 1 ? new RenamedSlot(names) : new PropertySlot(storedName);
        slot.names().forEach(Limits::checkPropertyName);
        Function<Converter<Object, Object>, Object> fallback = storage.storedDefault();
        storedDefault = fallback == null ? null : checkedDefault(fallback, converter);
        plain = fallback == null
                && slot instanceof PropertySlot
                && !forms.declared()
                && storage.converter() == null
                && !rules.converters().containsKey(boxed)
                && !rules.converters()
                        .containsKey(JavaTypes.boxed(JavaTypes.raw(ValueRecord.innermost(attribute.type()))));
    }

    /** Called once, while the class's mapping is being built. */
    void standAmong(Set<String> names) {
        mappedNames = names;
    }

    public String path() {
        return path;
    }

    public String label() {
        return label;
    }

    public String storedName() {
        return storedName;
    }

    public ValueSlot slot() {
        return slot;
    }

    public FieldForms forms() {
        return forms;
    }

    public @Nullable Object storedDefault() {
        return storedDefault;
    }

    public boolean isLarge() {
        return slot instanceof LargeSlot;
    }

    public boolean isJsonContainer() {
        return json
                && (boxed.isArray() || Collection.class.isAssignableFrom(boxed) || Map.class.isAssignableFrom(boxed));
    }

    /** Whether its class has declared that rows hold it in several ways, so that a write must look before it overwrites. */
    public boolean hasSeveralShapes() {
        return slot.names().size() > 1
                || (forms.declared()
                        && (forms.all().size() > 1 || !forms.written().unique()));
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

    /** Whether a stored value is the field's own, with no converter, default or other name between them. */
    boolean isStoredPlainly() {
        return plain;
    }

    /** Whether leaving it out of a selection would make up a value: zero, or the default. */
    public boolean mustBeRead() {
        return declared.isPrimitive() || storedDefault != null;
    }

    public boolean mustBeStored() {
        return declared.isPrimitive() && storedDefault == null;
    }

    public @Nullable Object read(Entity row) {
        Object stored = slot.find(row);
        if (stored != null) return convert(row, stored);
        requireNoMisspelling(row);
        if (storedDefault != null) {
            return converter.fromStored(storedDefault instanceof byte[] bytes ? bytes.clone() : storedDefault);
        }
        if (declared.isPrimitive()) throw bad(row, "is absent", "; box the field, or give it a @Default", null);
        return null;
    }

    private Object convert(Entity row, Object stored) {
        StoredForm form = stored.getClass() == storedType ? forms.written() : forms.reading(stored);
        if (form == null) {
            throw bad(
                    row,
                    "holds " + EdmType.of(stored).orElseThrow(),
                    isSplitIn(row)
                            ? "; it counts the bytes of a large value, so give the field @Large"
                            : "; change the field, or add a converter or @Stored",
                    null);
        }
        Class<?> read = form.type().javaType();
        try {
            return form.converter()
                    .fromStored(stored.getClass() == read ? stored : ValueCoercion.storedAs((Number) stored, read));
        } catch (RuntimeException e) {
            throw bad(
                    row,
                    "holds the " + EdmType.of(stored).orElseThrow() + " " + Texts.quote(stored),
                    ": " + Texts.printable(String.valueOf(e.getMessage()), 300),
                    e);
        }
    }

    /** For a row that lacks the property. If it has one that differs only in letter case, writing would put a second beside that. */
    private void requireNoMisspelling(Entity row) {
        for (String name : row.names()) {
            if (name.equalsIgnoreCase(storedName) && !mappedNames.contains(name)) {
                throw bad(
                        row,
                        "is absent, but " + name + " is there",
                        "; say @Property(\"" + name + "\"), or choose the class's @Naming",
                        null);
            }
        }
    }

    private EntityDataException bad(Entity row, String found, String advice, @Nullable Throwable cause) {
        return new EntityDataException(
                row.key(),
                storedName,
                "Cannot read row " + row.key() + " into " + label + " (" + declared.getSimpleName() + ", stored as "
                        + forms.written().type() + "): property " + storedName + " " + found + advice,
                cause);
    }

    /** A caller's value, in a filter or a patch, as one of the field's type. */
    public Object coerce(Object value) {
        return ValueCoercion.coerce(value, boxed, label);
    }

    public Object toStored(Object value) {
        try {
            return requireNonNull(converter.toStored(value), "its converter returned null");
        } catch (RuntimeException e) {
            throw new IllegalArgumentException("Cannot store " + label + ": " + e.getMessage(), e);
        }
    }

    /** The written form, or failing that one in which the value may have been read. See {@link #requireWritten}. */
    Object toStoredOrAsRead(Object value) {
        try {
            return toStored(value);
        } catch (IllegalArgumentException e) {
            for (StoredForm form : forms.declared() ? forms.all() : List.<StoredForm>of()) {
                try {
                    return requireNonNull(form.converter().toStored(value));
                } catch (RuntimeException alsoUnfit) {
                    e.addSuppressed(alsoUnfit);
                }
            }
            throw e;
        }
    }

    /** Throws if the row holds a value that the written form cannot. Such a value may stay where it is stored, but is never written anew. */
    void requireWritten(Entity wanted) {
        Object value = forms.declared() ? slot.find(wanted) : null;
        if (value != null && value.getClass() != storedType) toStored(convert(wanted, value));
    }

    boolean readsWhatItWouldNotWrite() {
        return json || forms.all().size() > 1 || !forms.written().unique() || Number.class.isAssignableFrom(storedType);
    }

    /** Whether writing back the value that was read from this row could change what is stored. */
    boolean wouldChangeOnRewrite(Entity row) {
        Object stored = row.find(storedName).orElse(null);
        if (stored == null) return false;
        // Writing JSON to find out would double the cost of reading it.
        return stored.getClass() != storedType
                || json
                || (!forms.written().unique() && !rewritesAs(row, stored, stored));
    }

    /**
     * Lays a value over a row that was read. One that is unchanged keeps its stored type and spelling.
     *
     * @param wanted holds the value in its written form
     */
    public void overlay(Entity stored, Entity wanted, Entity.Builder row) {
        Object value = requireNonNull(slot.find(wanted));
        Object old = readableIn(stored);
        if (old == null && !stored.has(storedName)) requireNoMisspelling(stored);
        boolean unchanged = old != null && (Objects.deepEquals(old, value) || rewritesAs(stored, old, value));
        if (!unchanged && old != null && value.getClass() != storedType) {
            unchanged = convert(stored, old).equals(convert(wanted, value));
        }
        if (!unchanged) requireWritten(wanted);
        if (unchanged && slot.isTidy(stored)) return;
        if (!slot.isTidy(stored) || isLarge() || old == null) remove(stored, row);
        // Nobody has said that this date is text, and whoever stored a DateTime expects to find one.
        boolean staysADate = old instanceof Instant && !forms.declared() && storedType == String.class;
        slot.put(
                row,
                unchanged
                        ? requireNonNull(old)
                        : staysADate ? forms.all().get(1).converter().toStored(converter.fromStored(value)) : value);
    }

    /** Takes the value out of a row that was read. Another version of the class may have stored it as a large one. */
    public void remove(Entity stored, Entity.Builder row) {
        slot.clear(row);
        if ((storedType == String.class || storedType == byte[].class) && isSplitIn(stored)) {
            new LargeSlot(storedName, false).clear(row);
        }
    }

    private boolean isSplitIn(Entity row) {
        return row.find(storedName).orElse(null) instanceof Integer
                && row.find(storedName + "_0").orElse(null) instanceof byte[];
    }

    private @Nullable Object readableIn(Entity row) {
        try {
            Object stored = slot.find(row);
            if (stored != null) convert(row, stored);
            return stored;
        } catch (EntityDataException e) {
            return null;
        }
    }

    /** Whether reading the old stored value and writing that gives this one. */
    private boolean rewritesAs(Entity row, Object old, Object written) {
        try {
            return Objects.deepEquals(converter.toStored(convert(row, old)), written);
        } catch (RuntimeException cannotBeReadOrWritten) {
            return false;
        }
    }
}
