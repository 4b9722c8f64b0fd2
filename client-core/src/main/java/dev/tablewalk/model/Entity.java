package dev.tablewalk.model;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.internal.text.Text;
import dev.tablewalk.keys.Keys;
import java.lang.invoke.MethodType;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One row: its keys, its version, and the user's properties. Immutable. The typed getters throw
 * {@link EntityDataException} when a property is absent or of another type; an Int32 may be read as a long or a double.
 * Two entities are equal when their keys and properties are, types included; ETag and timestamp do not count.
 *
 * <pre>{@code
 * Entity book = Entity.builder("fiction", "0042").set("Title", "Emma").set("Pages", 474).build();
 * Entity longer = book.toBuilder().set("Pages", book.getInt("Pages") + 1).build();
 * }</pre>
 */
public final class Entity {
    private static final String[] NO_NAMES = {};
    private static final String COPY_PREFIX = "~copy!";

    private final String partitionKey;
    private final String rowKey;
    /** Shared by the rows of a page that have the same columns. */
    private final String[] names;

    private final Object[] values;
    private final @Nullable String etag;
    private final @Nullable Instant timestamp;
    private final boolean partial;

    private Entity(Builder from) {
        partitionKey = from.partitionKey;
        rowKey = from.rowKey;
        names = from.names;
        values = Arrays.copyOf(from.values, from.count);
        etag = from.etag;
        timestamp = from.timestamp;
        partial = from.partial;
    }

    /**
     * Starts an entity. The builder refuses at once what the service would refuse.
     *
     * @throws IllegalArgumentException if a key is not legal
     */
    public static Builder builder(String partitionKey, String rowKey) {
        return new Builder().key(partitionKey, rowKey);
    }

    /** A builder with everything that this entity has, its ETag included. Only what you change is checked. */
    public Builder toBuilder() {
        Builder builder = new Builder();
        builder.partitionKey = partitionKey;
        builder.rowKey = rowKey;
        builder.names = names;
        builder.values = values.clone();
        builder.count = values.length;
        builder.original = this;
        return builder.etag(etag).timestamp(timestamp).partial(partial);
    }

    /** The partition key. */
    public String partitionKey() {
        return partitionKey;
    }

    /** The row key. */
    public String rowKey() {
        return rowKey;
    }

    /** Both keys. */
    public EntityKey key() {
        return new EntityKey(partitionKey, rowKey);
    }

    /** The version that was read; empty for an entity that you built. */
    public Optional<String> etag() {
        return Optional.ofNullable(etag);
    }

    /** When the service last wrote the row; empty for an entity that you built. */
    public Optional<Instant> timestamp() {
        return Optional.ofNullable(timestamp);
    }

    /** Whether it was read through {@code select}. Writes that would erase the other columns refuse such an entity. */
    public boolean isPartial() {
        return partial;
    }

    /** Whether it is a copy that a mapped class keeps of another row. Raw queries return those too. */
    public boolean isCopy() {
        return rowKey.startsWith(COPY_PREFIX);
    }

    /** This entity at another version, such as the one that a write returned. */
    public Entity withEtag(String etag) {
        return toBuilder().etag(requireNonNull(etag)).build();
    }

    /** This entity, marked to replace, merge into or delete whichever version is stored. */
    public Entity withAnyEtag() {
        return withEtag("*");
    }

    /** The names of the properties, in the order in which they were set or received. */
    public List<String> names() {
        return Collections.unmodifiableList(Arrays.asList(names));
    }

    /** The properties, in a new unmodifiable map. */
    public Map<String, Object> properties() {
        Map<String, Object> map = new LinkedHashMap<>();
        forEach(map::put);
        return Collections.unmodifiableMap(map);
    }

    /** Visits each property in order, without making a map. */
    public void forEach(BiConsumer<String, Object> action) {
        for (int i = 0; i < names.length; i++) action.accept(names[i], exposed(values[i]));
    }

    /** Whether the row has this property. Names are case-sensitive. */
    public boolean has(String name) {
        return indexOf(names, names.length, name) >= 0;
    }

    /** The value, of whichever of the eight types it has, or empty if absent. */
    public Optional<Object> find(String name) {
        int index = indexOf(names, names.length, name);
        return index < 0 ? Optional.empty() : Optional.of(exposed(values[index]));
    }

    /** The value, or empty if absent. A value of another type throws, as with the getters. */
    @SuppressWarnings("unchecked") // The class of int is typed Class<Integer>, and so on.
    public <T> Optional<T> find(String name, Class<T> type) {
        Class<T> boxed = type.isPrimitive()
                ? (Class<T>) MethodType.methodType(type).wrap().returnType()
                : type;
        return has(name) ? Optional.of(get(name, boxed)) : Optional.empty();
    }

    /** An Edm.String. */
    public String getString(String name) {
        return get(name, String.class);
    }

    /** An Edm.Int32. */
    public int getInt(String name) {
        return get(name, Integer.class);
    }

    /** An Edm.Int64 or Edm.Int32. */
    public long getLong(String name) {
        return get(name, Long.class);
    }

    /** An Edm.Double or Edm.Int32. */
    public double getDouble(String name) {
        return get(name, Double.class);
    }

    /** An Edm.Boolean. */
    public boolean getBoolean(String name) {
        return get(name, Boolean.class);
    }

    /** An Edm.DateTime. */
    public Instant getInstant(String name) {
        return get(name, Instant.class);
    }

    /** An Edm.Guid. */
    public UUID getUuid(String name) {
        return get(name, UUID.class);
    }

    /** A copy of an Edm.Binary. */
    public byte[] getBytes(String name) {
        return get(name, byte[].class);
    }

    /** The size that counts toward the limit of 1 MiB, by Microsoft's formula. The service adds a few hundred bytes. */
    public long size() {
        long size = 4 + 2L * (partitionKey.length() + rowKey.length());
        for (int i = 0; i < names.length; i++) size += PropertyValues.size(names[i], values[i]);
        return size;
    }

    private <T> T get(String name, Class<T> type) {
        int index = indexOf(names, names.length, name);
        Object value = index < 0 ? null : values[index];
        if (value != null && type.isInstance(value)) return type.cast(exposed(value));
        if (value instanceof Integer number && type == Long.class) return type.cast(number.longValue());
        if (value instanceof Integer number && type == Double.class) return type.cast(number.doubleValue());
        String wanted = Stream.of(EdmType.values())
                .filter(edm -> edm.javaType() == type)
                .map(EdmType::toString)
                .findFirst()
                .orElse(type.getName());
        String found = value != null
                ? "holds " + EdmType.of(value).orElseThrow()
                : partial ? "is absent or was not selected" : "is absent";
        throw new EntityDataException(
                key(),
                name,
                "Property " + Text.quote(name) + " of row " + key() + " " + found + ", but was read as " + wanted
                        + (value == null ? "; find gives an Optional" : ""),
                null);
    }

    private static Object exposed(Object value) {
        return value instanceof byte[] bytes ? bytes.clone() : value;
    }

    @SuppressWarnings({"ReferenceEquality", "StringEquality"
    }) // Literals and parsed names are interned, so identity nearly always decides.
    private static int indexOf(String[] names, int count, String name) {
        for (int i = 0; i < count; i++) {
            if (names[i] == name) return i;
        }
        for (int i = 0; i < count; i++) {
            if (name.equals(names[i])) return i;
        }
        return -1;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof Entity that)
                || !partitionKey.equals(that.partitionKey)
                || !rowKey.equals(that.rowKey)
                || names.length != that.names.length) {
            return false;
        }
        for (int i = 0; i < names.length; i++) {
            int index = indexOf(that.names, names.length, names[i]);
            if (index < 0 || !Objects.deepEquals(values[i], that.values[index])) return false;
        }
        return true;
    }

    @Override
    public int hashCode() {
        int hash = 31 * partitionKey.hashCode() + rowKey.hashCode();
        for (int i = 0; i < names.length; i++) {
            hash += names[i].hashCode()
                    ^ (values[i] instanceof byte[] bytes ? Arrays.hashCode(bytes) : values[i].hashCode());
        }
        return hash;
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ", key() + " {", "}");
        forEach((name, value) -> text.add(Text.printable(name, 255) + "="
                + (value instanceof byte[] bytes
                        ? bytes.length + " bytes"
                        : value instanceof String ? Text.quote(value) : value)));
        return text.toString();
    }

    /** Builds entities. Not thread-safe. It can build many, and those with the same columns share their names. */
    public static final class Builder {
        private String partitionKey = "";
        private String rowKey = "";
        /** Never changed in place while an entity shares it. */
        private String[] names = NO_NAMES;

        private boolean namesShared = true;
        private Object[] values = new Object[8];
        private int count;
        private @Nullable String etag;
        private @Nullable Instant timestamp;
        private boolean partial;
        private boolean checked = true;
        private @Nullable Entity original;

        private Builder() {}

        /** Sets both keys. */
        public Builder key(String partitionKey, String rowKey) {
            requireNonNull(partitionKey, "partitionKey");
            requireNonNull(rowKey, "rowKey");
            this.partitionKey = checked ? Keys.requireLegal(partitionKey) : partitionKey;
            this.rowKey = checked ? Keys.requireLegal(rowKey) : rowKey;
            return this;
        }

        /**
         * Sets a property to a String, Boolean, Integer, Long, Double, Instant, UUID or byte[]. An Instant is cut to
         * 100 ns. Null removes the property, since the service stores no nulls.
         *
         * @throws IllegalArgumentException for another class, an illegal name or a value past the service's limits
         */
        public Builder set(String name, @Nullable Object value) {
            if (value == null) return remove(name);
            Object stored = PropertyValues.checkType(name, value);
            // The names of the last entity built are known to be good and distinct, so a row like it needs no search.
            boolean expected = namesShared && count < names.length && name.equals(names[count]);
            int index = expected ? -1 : indexOf(names, count, name);
            if (checked && (index < 0 || !Objects.deepEquals(stored, values[index]))) {
                stored = PropertyValues.checkValue(name, stored);
            }
            if (index >= 0) {
                values[index] = stored;
                return this;
            }
            if (!expected) addName(name);
            if (count == values.length) values = Arrays.copyOf(values, 2 * count + 4);
            values[count++] = stored;
            return this;
        }

        private void addName(String name) {
            ServiceLimits.checkNotReserved(name);
            if (checked) ServiceLimits.checkNameShape(name);
            if (namesShared || count == names.length) names = Arrays.copyOf(names, 2 * count + 8);
            namesShared = false;
            names[count] = name;
        }

        /** Removes a property, if it is there. A merge cannot remove a stored one; only a replace can. */
        public Builder remove(String name) {
            int index = indexOf(names, count, name);
            if (index < 0) return this;
            if (namesShared) names = names.clone();
            namesShared = false;
            count--;
            System.arraycopy(names, index + 1, names, index, count - index);
            System.arraycopy(values, index + 1, values, index, count - index);
            return this;
        }

        /** Removes all properties, and leaves the rest. */
        public Builder clear() {
            count = 0;
            return this;
        }

        /** Sets the version that a conditional write requires. */
        public Builder etag(@Nullable String etag) {
            this.etag = etag;
            return this;
        }

        /** Sets the timestamp, as for a test double. It is never sent. */
        public Builder timestamp(@Nullable Instant timestamp) {
            this.timestamp = timestamp;
            return this;
        }

        /** Says whether the entity may lack columns that its row has; see {@link Entity#isPartial()}. */
        public Builder partial(boolean partial) {
            this.partial = partial;
            return this;
        }

        /** From here on, leaves the limits to the service. For rows that a service is known to have held. */
        public Builder unchecked() {
            checked = false;
            return this;
        }

        /**
         * The entity.
         *
         * @throws IllegalArgumentException if it has over 252 properties or is over 1 MiB
         */
        public Entity build() {
            if (names.length != count) names = Arrays.copyOf(names, count);
            namesShared = true;
            Entity entity = new Entity(this);
            if (checked) checkTotals(entity);
            return entity;
        }

        /** A row that the service gave us may stay as large as it was. */
        private void checkTotals(Entity entity) {
            if (count > ServiceLimits.MAX_PROPERTIES && (original == null || count > original.names.length)) {
                throw new IllegalArgumentException("Row " + entity.key() + " has " + count
                        + " properties, over the limit of " + ServiceLimits.MAX_PROPERTIES + ";"
                        + " the first one too many is " + Text.quote(names[ServiceLimits.MAX_PROPERTIES]));
            }
            long size = entity.size();
            if (size > ServiceLimits.MAX_ENTITY_BYTES && (original == null || size > original.size())) {
                throw new IllegalArgumentException("Row " + entity.key() + " takes " + size
                        + " bytes, over the limit of 1 MiB;" + " split it over several rows");
            }
        }
    }
}
