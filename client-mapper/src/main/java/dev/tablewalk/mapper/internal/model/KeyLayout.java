package dev.tablewalk.mapper.internal.model;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.keys.CompositeCodec;
import dev.tablewalk.keys.KeyCodec;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.keys.KeyRanges;
import dev.tablewalk.keys.Keys;
import dev.tablewalk.mapper.KeyFormat;
import dev.tablewalk.mapper.internal.convert.KeyCodecs;
import dev.tablewalk.mapper.internal.convert.TypeRules;
import dev.tablewalk.mapper.internal.convert.ValueCoercion;
import dev.tablewalk.mapper.internal.convert.ValueRecord;
import dev.tablewalk.mapper.internal.reflect.JavaTypes;
import dev.tablewalk.mapper.internal.reflect.MappingProblems;
import dev.tablewalk.spi.Texts;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How some of a class's fields make one key: constant parts first, then the fields. */
public final class KeyLayout {
    private final List<AttributeSpec> fields;
    private final String owner;
    private final List<Object> constants;
    private final List<KeyCodec<?>> codecs = new ArrayList<>();
    private final CompositeCodec codec;
    private final List<AttributeSpec> byName;
    private final Map<AttributeSpec, AttributeSpec.KeyPart> parts;

    /** {@code tail} adds a last part that is not a field: a copy ends with the row key of its original. */
    KeyLayout(
            String owner,
            List<String> constants,
            String separator,
            Map<AttributeSpec, AttributeSpec.KeyPart> parts,
            boolean tail,
            TypeRules rules,
            MappingProblems problems) {
        this.owner = owner;
        this.parts = parts;
        this.constants = List.copyOf(constants);
        fields = parts.keySet().stream()
                .sorted(Comparator.comparing(
                        field -> requireNonNull(parts.get(field)).order()))
                .toList();
        byName = fields.stream()
                .filter(field ->
                        JavaTypes.raw(ValueRecord.innermost(field.type())).isEnum()
                                && requireNonNull(parts.get(field)).codec() == null
                                && !rules.codecs().containsKey(field.boxedType()))
                .toList();
        boolean escape = separator.isEmpty() && (fields.size() > 1 || tail);
        boolean concatenated = separator.equals(KeyFormat.NO_SEPARATOR);
        constants.forEach(constant -> codecs.add(concatenated ? Keys.verbatim(constant.length()) : Keys.verbatim()));
        for (AttributeSpec field : fields) {
            codecs.add(problems.<KeyCodec<?>>get(
                    owner + "." + field.name(),
                    () -> codec(field.type(), requireNonNull(parts.get(field)), escape, rules),
                    Keys.verbatim()));
        }
        if (tail || codecs.isEmpty()) codecs.add(Keys.verbatim());
        codec = separator.isEmpty()
                ? Keys.tuple(codecs)
                : problems.get(
                        owner,
                        () -> (concatenated ? Keys.concatenated() : Keys.joined(separator)).of(codecs),
                        Keys.tuple(codecs));
        if (!fields.isEmpty()) problems.check(owner, this::all);
    }

    public List<AttributeSpec> fields() {
        return fields;
    }

    private static KeyCodec<?> codec(Type type, AttributeSpec.KeyPart part, boolean escape, TypeRules rules) {
        KeyCodecs.Wish wish =
                new KeyCodecs.Wish(part.width(), part.format(), part.pattern(), escape ? Keys.text() : Keys.verbatim());
        KeyCodec<?> codec = KeyCodecs.choose(type, part.codec(), wish, rules);
        return part.descending() ? codec.descending() : codec;
    }

    /** Whether the key is always empty, as the row key of a class without one is. */
    private boolean isEmpty() {
        return fields.isEmpty() && constants.isEmpty();
    }

    /** The fields' values in an object, with null for any that has none. */
    List<@Nullable Object> valuesOf(Object object) {
        List<@Nullable Object> values = new ArrayList<>();
        for (AttributeSpec field : fields) values.add(field.getter().apply(object));
        return values;
    }

    public String encode(List<? extends @Nullable Object> values, String... tail) {
        if (values.size() != fields.size()) throw wrongCount(values);
        if (isEmpty()) return "";
        List<Object> parts = checked(values);
        parts.addAll(List.of(tail));
        return codec.encode(parts);
    }

    /** The fields' values, followed by the tail if there is one. */
    public List<?> decode(String key) {
        if (isEmpty() && !key.isEmpty()) {
            throw new IllegalArgumentException("The class has no @RowKey, so its row key is empty");
        }
        if (codecs.size() == 1) return List.of(codecs.get(0).decode(key));
        List<?> parts = codec.decode(key);
        if (constants.isEmpty()) return parts;
        if (!parts.subList(0, constants.size()).equals(constants)) {
            throw new IllegalArgumentException("The key " + Texts.quote(key) + " lacks the prefix " + constants);
        }
        return parts.subList(constants.size(), parts.size());
    }

    /** Whether this layout can have made the key. */
    public boolean fits(String key) {
        try {
            decode(key);
            return true;
        } catch (RuntimeException foreign) {
            return false;
        }
    }

    /** The constant that its keys start with, or an empty text. */
    String prefix() {
        return constants.isEmpty() ? "" : constants.get(0).toString();
    }

    AttributeSpec.KeyPart partOf(AttributeSpec field) {
        return requireNonNull(parts.get(field));
    }

    /** All keys that this layout can make, as far as the constants narrow them. */
    public KeyRange all() {
        return startingWith(List.of());
    }

    /** The keys whose first fields have these values. */
    public KeyRange startingWith(List<?> values) {
        List<Object> parts = checked(values);
        if (isEmpty()) return KeyRange.equalTo("");
        return parts.isEmpty()
                ? KeyRange.all()
                : codec.with(parts.subList(0, parts.size() - 1)).equalTo(parts.get(parts.size() - 1));
    }

    /** A range on the field that follows the fixed ones. The function gets the ranges, and a checker for its values. */
    public KeyRange next(List<?> fixed, BiFunction<KeyRanges<Object>, UnaryOperator<Object>, KeyRange> range) {
        if (fixed.size() >= fields.size()) {
            throw new IllegalArgumentException(
                    "All parts of the key " + this + " are fixed, so none is left for a range");
        }
        AttributeSpec field = fields.get(fixed.size());
        if (byName.contains(field)) {
            throw new IllegalArgumentException(
                    owner + "." + field.name()
                            + " is keyed by name, not in the enum's order, so it has no ranges; give it a codec that keeps the order");
        }
        return range.apply(codec.with(checked(fixed)), value -> coerce(fixed.size(), value));
    }

    /** Whether the key is simply the one field's text. */
    public boolean isVerbatim() {
        return codecs.equals(List.of(Keys.verbatim()));
    }

    public boolean firstDescends() {
        return codecs.get(constants.size()).isDescending();
    }

    private List<Object> checked(List<? extends @Nullable Object> values) {
        if (values.size() > fields.size()) throw wrongCount(values);
        List<Object> parts = new ArrayList<>(constants);
        for (int i = 0; i < values.size(); i++) parts.add(coerce(i, values.get(i)));
        return parts;
    }

    private Object coerce(int index, @Nullable Object value) {
        return ValueCoercion.coerce(
                value,
                fields.get(index).boxedType(),
                "The key field " + owner + "." + fields.get(index).name());
    }

    private IllegalArgumentException wrongCount(List<? extends @Nullable Object> values) {
        return new IllegalArgumentException(
                "The key " + this + " needs " + fields.size() + " values, but got " + Texts.quote(values));
    }

    /** Whether the same values give the same key. */
    boolean agreesWith(KeyLayout other) {
        return constants.equals(other.constants) && describe().equals(other.describe());
    }

    List<String> describe() {
        // A user's own codec may have no toString, and then shows its identity after an at sign.
        return Stream.concat(
                        Stream.of(codec.toString().replaceAll("@\\p{XDigit}+", "")),
                        fields.stream().map(field -> field.boxedType().getName()))
                .toList();
    }

    @Override
    public String toString() {
        return owner + fields.stream().map(field -> field.name()).collect(Collectors.joining(", ", "(", ")"));
    }
}
