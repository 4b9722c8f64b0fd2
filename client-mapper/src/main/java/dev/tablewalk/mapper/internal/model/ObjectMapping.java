package dev.tablewalk.mapper.internal.model;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.mapper.internal.convert.DateType;
import dev.tablewalk.mapper.internal.convert.TypeRules;
import dev.tablewalk.mapper.internal.reflect.JavaTypes;
import dev.tablewalk.mapper.internal.reflect.MappingProblems;
import dev.tablewalk.mapper.internal.reflect.ObjectFactory;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityDataException;
import dev.tablewalk.spi.Texts;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The checked form of a class's fields, nested values included: it reads them from a row, and writes them to one. */
public final class ObjectMapping {
    /** A row being read, with its keys decoded. */
    record DecodedRow(
            Entity row,
            List<?> partitionParts,
            List<?> rowParts,
            @Nullable String etag) {}

    private interface Reader {
        @Nullable
        Object read(DecodedRow source);
    }

    /** All that lie within, at any depth. */
    private final List<ColumnMapping> columns = new ArrayList<>();

    /** For each field's path, what writes a value of it. */
    private final Map<String, BiConsumer<Object, Entity.Builder>> setters = new HashMap<>();

    private final String owner;
    private final ObjectFactory factory;
    private final Reader[] readers;
    private final List<AttributeSpec> attributes;
    private @Nullable OpenColumns open;

    /** The indexed properties, at any depth. */
    private final List<IndexMapping.Member> indexed = new ArrayList<>();

    private final List<BiConsumer<Object, Entity.Builder>> writers = new ArrayList<>();

    /** Where an object lies within the mapped class. */
    private record Place(String owner, String path, String storedPrefix, List<Class<?>> enclosing) {}

    ObjectMapping(SchemaSpec spec, KeyLayout partitionKey, KeyLayout rowKey, MappingProblems problems) {
        this(
                spec,
                new Place(spec.type().getSimpleName(), "", "", List.of(spec.type())),
                partitionKey.fields(),
                rowKey.fields(),
                problems);
    }

    private ObjectMapping(
            SchemaSpec spec,
            Place place,
            List<AttributeSpec> partitionFields,
            List<AttributeSpec> rowFields,
            MappingProblems problems) {
        owner = spec.type().getSimpleName();
        factory = spec.factory();
        attributes = spec.attributes();
        List<Reader> all = new ArrayList<>();
        for (AttributeSpec attribute : spec.attributes()) {
            problems.check(place.owner + "." + place.path + attribute.name(), () -> {
                check(attribute, !place.path.isEmpty());
                String storedName = place.storedPrefix
                        + requireNonNullElse(
                                attribute.storage().name(), spec.naming().apply(attribute.name()));
                int part = Math.max(partitionFields.indexOf(attribute), rowFields.indexOf(attribute));
                all.add(
                        switch (attribute.role()) {
                            case PARTITION_KEY -> source -> source.partitionParts.get(part);
                            case ROW_KEY -> source -> source.rowParts.get(part);
                            case ETAG -> DecodedRow::etag;
                            case TIMESTAMP -> timestamp(attribute);
                            case OPEN_COLUMNS -> open(attribute);
                            case PROPERTY ->
                                column(
                                        attribute,
                                        new ColumnMapping(
                                                place.owner,
                                                place.path + attribute.name(),
                                                Stream.concat(
                                                                Stream.of(storedName),
                                                                attribute.storage().formerNames().stream()
                                                                        .map(place.storedPrefix::concat))
                                                        .toList(),
                                                attribute,
                                                spec.rules()),
                                        spec.rules());
                            case FLATTENED -> nested(attribute, spec, place, storedName, problems);
                        });
            });
        }
        readers = all.toArray(Reader[]::new);
    }

    public List<ColumnMapping> columns() {
        return columns;
    }

    /** The columns of the field at this path: one, or all those of a flattened value. None if it is no stored property. */
    public List<ColumnMapping> columnsOf(String path) {
        return columns.stream()
                .filter(column -> column.path().equals(path) || column.path().startsWith(path + "."))
                .toList();
    }

    /** Writes a value of the field at this path, which has columns. */
    public void set(String path, Object value, Entity.Builder row) {
        requireNonNull(setters.get(path)).accept(value, row);
    }

    private static void check(AttributeSpec attribute, boolean nested) {
        AttributeSpec.Role role = attribute.role();
        boolean stored = role == AttributeSpec.Role.PROPERTY || role == AttributeSpec.Role.FLATTENED;
        if (nested && (!stored || !attribute.copyParts().isEmpty())) {
            throw new IllegalArgumentException(
                    "a flattened value cannot hold keys, an ETag, a timestamp or open columns");
        }
        boolean indexable = role == AttributeSpec.Role.PROPERTY
                || role == AttributeSpec.Role.PARTITION_KEY
                || role == AttributeSpec.Role.ROW_KEY;
        if (!indexable && !attribute.indexParts().isEmpty()) {
            throw new IllegalArgumentException(
                    "only a property or a key can be indexed; in a flattened value, annotate its own fields");
        }
        if (!stored && attribute.storage().name() != null) {
            throw new IllegalArgumentException("it is not stored as a property, so it cannot be renamed");
        }
        if (role != AttributeSpec.Role.PROPERTY
                && (attribute.storage().storedDefault() != null
                        || attribute.storage().converter() != null)) {
            throw new IllegalArgumentException("only a plain property can have a default or a converter");
        }
        if (role != AttributeSpec.Role.PROPERTY
                && (attribute.storage().large()
                        || !attribute.storage().types().isEmpty()
                        || !attribute.storage().formerNames().isEmpty())) {
            throw new IllegalArgumentException(
                    "only a plain property can be large, or have stored types or former names");
        }
        if (role == AttributeSpec.Role.ETAG && attribute.type() != String.class) {
            throw new IllegalArgumentException("an ETag must be a String");
        }
    }

    private static Reader timestamp(AttributeSpec attribute) {
        DateType date = DateType.of(attribute.boxedType());
        if (date == null || attribute.type() == LocalDate.class) {
            throw new IllegalArgumentException(
                    "a timestamp must be an Instant, an OffsetDateTime, a ZonedDateTime, a LocalDateTime or a Date");
        }
        return source -> source.row.timestamp().map(date.ofInstant()).orElse(null);
    }

    private Reader open(AttributeSpec attribute) {
        if (open != null) {
            throw new IllegalArgumentException("only one Map can take the other properties; store this one with @Json");
        }
        OpenColumns others = new OpenColumns(owner, attribute);
        open = others;
        addWriter(attribute, others::write);
        return source -> others.read(source.row);
    }

    public @Nullable OpenColumns openColumns() {
        return open;
    }

    /** Whether a field is stored in this property. */
    public boolean names(String property) {
        return columns.stream().anyMatch(column -> column.slot().names().contains(property));
    }

    /** Tells the fields which properties the whole class maps. */
    void standAmong(Set<String> names) {
        columns.forEach(column -> column.standAmong(names));
        if (open != null) open.standAmong(names);
    }

    /** One field's value, without making the object. */
    @Nullable
    Object read(AttributeSpec attribute, DecodedRow source) {
        return readers[attributes.indexOf(attribute)].read(source);
    }

    List<IndexMapping.Member> indexed() {
        return indexed;
    }

    private Reader column(AttributeSpec attribute, ColumnMapping column, TypeRules rules) {
        attribute
                .indexParts()
                .forEach(part -> indexed.add(new IndexMapping.Member(IndexedField.of(column, attribute, rules), part)));
        columns.add(column);
        addWriter(attribute, (value, row) -> column.slot().put(row, column.toStoredOrAsRead(value)));
        setters.put(column.path(), (value, row) -> column.slot().put(row, column.toStored(column.coerce(value))));
        return source -> column.read(source.row);
    }

    private void addWriter(AttributeSpec attribute, BiConsumer<Object, Entity.Builder> setter) {
        writers.add((object, row) -> {
            Object value = attribute.getter().apply(object);
            if (value != null) setter.accept(value, row);
        });
    }

    private Reader nested(
            AttributeSpec attribute, SchemaSpec around, Place outer, String storedName, MappingProblems problems) {
        Class<?> type = attribute.boxedType();
        if (outer.enclosing.contains(type)) {
            throw new IllegalArgumentException("it holds its own class, so it cannot be flattened; use @Json");
        }
        if (type.getName().startsWith("java.") || type.isEnum() || type.isArray()) {
            throw new IllegalArgumentException("only a class of your own can be flattened");
        }
        Place place = new Place(
                outer.owner,
                outer.path + attribute.name() + ".",
                storedName + "_",
                Stream.concat(outer.enclosing.stream(), Stream.of(type)).toList());
        ObjectMapping inner = new ObjectMapping(
                AnnotationReader.read(attribute.type(), around.naming(), around.rules(), false, problems),
                place,
                List.of(),
                List.of(),
                problems);
        columns.addAll(inner.columns);
        indexed.addAll(inner.indexed);
        BiConsumer<Object, Entity.Builder> setter =
                (value, row) -> inner.write(JavaTypes.requireExactly(type, value), row);
        addWriter(attribute, setter);
        setters.putAll(inner.setters);
        setters.put(outer.path + attribute.name(), setter);
        List<String> names = inner.columns.stream()
                .flatMap(column -> column.slot().names().stream())
                .toList();
        return source -> names.stream().anyMatch(source.row::has) ? inner.read(source) : null;
    }

    Object read(DecodedRow source) {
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
                            + Texts.printable(e.toString(), 300),
                    e);
        }
    }

    void write(Object object, Entity.Builder row) {
        for (BiConsumer<Object, Entity.Builder> writer : writers) writer.accept(object, row);
    }
}
