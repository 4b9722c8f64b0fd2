package dev.tablewalk.mapper.internal.model;

import dev.tablewalk.mapper.internal.convert.TypeRules;
import dev.tablewalk.mapper.internal.reflect.JavaTypes;
import dev.tablewalk.model.Entity;
import dev.tablewalk.spi.Texts;
import java.lang.reflect.ParameterizedType;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** A {@code Map<String, Object>} field, which holds the properties that its class does not name. */
public final class OpenColumns {
    /** Our own bookkeeping starts so. */
    private static final String RESERVED = "Tablewalk";

    private final String label;
    private final AttributeSpec attribute;
    private Set<String> mappedNames = Set.of();

    OpenColumns(String owner, AttributeSpec attribute) {
        label = owner + "." + attribute.name();
        this.attribute = attribute;
    }

    static boolean isMeantBy(AttributeSpec field, TypeRules rules) {
        Class<?> type = JavaTypes.raw(field.type());
        if (!Map.class.isAssignableFrom(type) || !type.isAssignableFrom(LinkedHashMap.class)) return false;
        boolean ofAnyValue = !(field.type() instanceof ParameterizedType generic)
                || (generic.getActualTypeArguments()[0] == String.class
                        && JavaTypes.raw(generic.getActualTypeArguments()[1]) == Object.class);
        return ofAnyValue
                && field.role() == AttributeSpec.Role.PROPERTY
                && field.storage().equals(AttributeSpec.Storage.USUAL)
                && !rules.converters().containsKey(type);
    }

    /** Called once, while the class's mapping is being built. */
    void standAmong(Set<String> names) {
        mappedNames = names;
    }

    public String name() {
        return attribute.name();
    }

    public boolean holds(String property) {
        return !mappedNames.contains(property) && !property.startsWith(RESERVED);
    }

    Map<String, Object> read(Entity row) {
        Map<String, Object> values = new LinkedHashMap<>();
        row.forEach((name, value) -> {
            if (holds(name)) values.put(name, value);
        });
        return values;
    }

    void write(Object map, Entity.Builder row) {
        ((Map<?, ?>) map).forEach((key, value) -> {
            if (!(key instanceof String name) || !holds(name)) {
                throw new IllegalArgumentException("Cannot store " + label + ": its key " + Texts.quote(key)
                        + " is no name, or one that the class stores by itself");
            }
            try {
                row.set(name, value);
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException("Cannot store " + label + ": " + e.getMessage(), e);
            }
        });
    }

    /**
     * The properties that writing an object removes: those that its map gives as null. A name that the map lacks counts only if the object was
     * read from the version that it replaces, since its writer may otherwise never have seen that property.
     */
    public Predicate<String> removedBy(Object object, boolean wasRead) {
        if (!(attribute.getter().apply(object) instanceof Map<?, ?> map)) return name -> false;
        Map<?, ?> values = new HashMap<>(map);
        return name -> holds(name) && values.get(name) == null && (wasRead || values.containsKey(name));
    }
}
