package dev.tablewalk.mapper;

import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.internal.text.Text;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityDataException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The checked form of a class's fields, nested values included: it reads them from a row, and writes them to one. */
final class Shape {
    /** A row being read, with its keys decoded. */
    record Source(
            Entity row,
            List<?> partitionParts,
            List<?> rowParts,
            @Nullable String etag) {}

    private interface Reader {
        @Nullable
        Object read(Source source);
    }

    /** All that lie within, at any depth. */
    final List<Column> columns = new ArrayList<>();

    private final String owner;
    private final Blueprint.Factory factory;
    private final Reader[] readers;
    private final List<BiConsumer<Object, Entity.Builder>> writers = new ArrayList<>();

    /** Where a shape lies within the mapped class. */
    private record Place(String owner, String path, String storedPrefix, List<Class<?>> enclosing) {}

    Shape(Blueprint blueprint, KeyLayout partitionKey, KeyLayout rowKey, Problems problems) {
        this(
                blueprint,
                new Place(blueprint.type().getSimpleName(), "", "", List.of(blueprint.type())),
                partitionKey.fields,
                rowKey.fields,
                problems);
    }

    private Shape(
            Blueprint blueprint,
            Place place,
            List<Attribute<?, ?>> partitionFields,
            List<Attribute<?, ?>> rowFields,
            Problems problems) {
        owner = blueprint.type().getSimpleName();
        factory = blueprint.factory();
        List<Reader> all = new ArrayList<>();
        for (Attribute<?, ?> attribute : blueprint.attributes()) {
            problems.check(place.owner + "." + place.path + attribute.name, () -> {
                check(attribute, !place.path.isEmpty());
                String storedName = place.storedPrefix
                        + requireNonNullElse(
                                attribute.storedName, blueprint.naming().apply(attribute.name));
                int part = Math.max(partitionFields.indexOf(attribute), rowFields.indexOf(attribute));
                all.add(
                        switch (attribute.role) {
                            case PARTITION_KEY -> source -> source.partitionParts.get(part);
                            case ROW_KEY -> source -> source.rowParts.get(part);
                            case ETAG -> Source::etag;
                            case TIMESTAMP -> source -> source.row.timestamp().orElse(null);
                            case PROPERTY ->
                                column(
                                        attribute,
                                        new Column(place.owner, place.path + attribute.name, storedName, attribute));
                            case FLATTENED -> nested(attribute, blueprint.naming(), place, storedName, problems);
                        });
            });
        }
        readers = all.toArray(Reader[]::new);
    }

    private static void check(Attribute<?, ?> attribute, boolean nested) {
        Attribute.Role role = attribute.role;
        boolean stored = role == Attribute.Role.PROPERTY || role == Attribute.Role.FLATTENED;
        if (nested && (!stored || !attribute.copyParts.isEmpty())) {
            throw new IllegalArgumentException("a flattened value cannot hold keys, an ETag or a timestamp");
        }
        if (!stored && attribute.storedName != null) {
            throw new IllegalArgumentException("it is not stored as a property, so it cannot be renamed");
        }
        if (role != Attribute.Role.PROPERTY && (attribute.fallback != null || attribute.converter != null)) {
            throw new IllegalArgumentException("only a plain property can have a default or a converter");
        }
        if (role == Attribute.Role.ETAG && attribute.type != String.class) {
            throw new IllegalArgumentException("an ETag must be a String");
        }
        if (role == Attribute.Role.TIMESTAMP && attribute.type != Instant.class) {
            throw new IllegalArgumentException("a timestamp must be an Instant");
        }
    }

    private Reader column(Attribute<?, ?> attribute, Column column) {
        columns.add(column);
        writers.add((object, row) -> {
            Object value = attribute.getter.apply(object);
            if (value != null) row.set(column.storedName, column.toStored(value));
        });
        return source -> column.read(source.row);
    }

    private Reader nested(
            Attribute<?, ?> attribute,
            UnaryOperator<String> naming,
            Place outer,
            String storedName,
            Problems problems) {
        Class<?> type = attribute.boxedType();
        if (outer.enclosing.contains(type)) {
            throw new IllegalArgumentException("it holds its own class, so it cannot be flattened; use @Json");
        }
        if (type.getName().startsWith("java.") || type.isEnum() || type.isArray()) {
            throw new IllegalArgumentException("only a class of your own can be flattened");
        }
        Place place = new Place(
                outer.owner,
                outer.path + attribute.name + ".",
                storedName + "_",
                Stream.concat(outer.enclosing.stream(), Stream.of(type)).toList());
        Shape inner =
                new Shape(Annotations.read(attribute.type, naming, problems), place, List.of(), List.of(), problems);
        columns.addAll(inner.columns);
        writers.add((object, row) -> {
            Object value = attribute.getter.apply(object);
            if (value != null) inner.write(Types.requireExactly(type, value), row);
        });
        return source -> inner.columns.stream().anyMatch(column -> source.row.has(column.storedName))
                ? inner.read(source)
                : null;
    }

    Object read(Source source) {
        @Nullable Object[] values = new Object[readers.length];
        for (int i = 0; i < values.length; i++) values[i] = readers[i].read(source);
        try {
            return factory.make(values);
        } catch (Error e) {
            throw e;
        } catch (Throwable e) {
            throw new EntityDataException(
                    source.row.key(),
                    "",
                    "Cannot read row " + source.row.key() + ": making a " + owner + " threw "
                            + Text.printable(e.toString(), 300),
                    e);
        }
    }

    void write(Object object, Entity.Builder row) {
        for (BiConsumer<Object, Entity.Builder> writer : writers) writer.accept(object, row);
    }
}
