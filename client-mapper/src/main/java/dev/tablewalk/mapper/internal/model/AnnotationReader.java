package dev.tablewalk.mapper.internal.model;

import dev.tablewalk.keys.KeyCodec;
import dev.tablewalk.mapper.Convert;
import dev.tablewalk.mapper.Converter;
import dev.tablewalk.mapper.CopyKey;
import dev.tablewalk.mapper.Default;
import dev.tablewalk.mapper.ETag;
import dev.tablewalk.mapper.Flatten;
import dev.tablewalk.mapper.Json;
import dev.tablewalk.mapper.Kind;
import dev.tablewalk.mapper.Large;
import dev.tablewalk.mapper.Naming;
import dev.tablewalk.mapper.PartitionKey;
import dev.tablewalk.mapper.Property;
import dev.tablewalk.mapper.RowKey;
import dev.tablewalk.mapper.Stamped;
import dev.tablewalk.mapper.Stored;
import dev.tablewalk.mapper.Timestamp;
import dev.tablewalk.mapper.internal.convert.BuiltInConverters;
import dev.tablewalk.mapper.internal.convert.JsonConverter;
import dev.tablewalk.mapper.internal.convert.TypeRules;
import dev.tablewalk.mapper.internal.convert.ValueRecord;
import dev.tablewalk.mapper.internal.reflect.JavaTypes;
import dev.tablewalk.mapper.internal.reflect.MappingProblems;
import dev.tablewalk.mapper.internal.reflect.ObjectFactory;
import dev.tablewalk.mapper.internal.reflect.ReflectedClass;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads a class's annotations into a {@link SchemaSpec}. */
final class AnnotationReader {
    private static final List<Class<? extends Annotation>> ROLES = List.of(
            PartitionKey.class,
            RowKey.class,
            ETag.class,
            Timestamp.class,
            Flatten.class,
            Json.class,
            Convert.class,
            Stored.class);

    private final TypeRules rules;
    private final MappingProblems problems;
    private SchemaSpec.KeyFormat partitionFormat = SchemaSpec.KeyFormat.NONE;
    private SchemaSpec.KeyFormat rowFormat = SchemaSpec.KeyFormat.NONE;

    private AnnotationReader(TypeRules rules, MappingProblems problems) {
        this.rules = rules;
        this.problems = problems;
    }

    /** The naming applies unless the class has its own. {@code stamped} says that its supertype is. */
    static SchemaSpec read(
            Type generic, UnaryOperator<String> naming, TypeRules rules, boolean stamped, MappingProblems problems) {
        return new AnnotationReader(rules, problems).spec(generic, naming, stamped);
    }

    private SchemaSpec spec(Type generic, UnaryOperator<String> naming, boolean stamped) {
        Class<?> type = JavaTypes.raw(generic);
        ReflectedClass reflected = new ReflectedClass(generic, problems);
        List<AttributeSpec> attributes = new ArrayList<>();
        Set<String> places = new HashSet<>();
        for (ReflectedClass.ReflectedField member : reflected.fields()) {
            String where = reflected.where(member);
            List<String> roles = ROLES.stream()
                    .filter(role -> member.find(role).isPresent())
                    .map(role -> "@" + role.getSimpleName())
                    .toList();
            if (roles.size() > (member.stored() ? 1 : 0)) {
                problems.add(
                        where,
                        String.join(" and ", roles)
                                + (member.stored() ? " exclude each other" : " on a field that is not stored"));
            }
            if (!member.stored()) continue;
            Type content = JavaTypes.resolve(member.optionalKind().content(member.type()), generic);
            Function<Object, @Nullable Object> getter =
                    problems.get(type.getSimpleName(), () -> reflected.getter(member), object -> object);
            problems.check(
                    where,
                    () -> attributes.add(attribute(member, AttributeSpec.of(member.name(), content, getter), places)));
        }
        ObjectFactory factory = problems.get(type.getSimpleName(), () -> reflected.factory(problems), values -> values);
        Naming own = type.getAnnotation(Naming.class);
        Kind kind = type.getAnnotation(Kind.class);
        return new SchemaSpec(
                type,
                attributes,
                factory,
                own == null ? naming : own.value(),
                partitionFormat,
                rowFormat,
                kind == null ? null : new SchemaSpec.Discriminator(kind.property(), kind.value()),
                stamped || type.isAnnotationPresent(Stamped.class),
                rules);
    }

    private AttributeSpec attribute(ReflectedClass.ReflectedField member, AttributeSpec plain, Set<String> places) {
        AttributeSpec attribute = plain;
        for (PartitionKey key : member.all(PartitionKey.class)) {
            claim(places, "@PartitionKey", key.order(), member);
            partitionFormat = merge(partitionFormat, key.prefix(), key.separator());
            attribute = attribute.withKey(
                    AttributeSpec.Role.PARTITION_KEY,
                    new AttributeSpec.KeyPart(
                            key.order(),
                            key.width(),
                            key.descending(),
                            key.format(),
                            key.pattern(),
                            codec(key.codec(), plain)));
        }
        for (RowKey key : member.all(RowKey.class)) {
            claim(places, "@RowKey", key.order(), member);
            rowFormat = merge(rowFormat, key.prefix(), key.separator());
            attribute = attribute.withKey(
                    AttributeSpec.Role.ROW_KEY,
                    new AttributeSpec.KeyPart(
                            key.order(),
                            key.width(),
                            key.descending(),
                            key.format(),
                            key.pattern(),
                            codec(key.codec(), plain)));
        }
        for (CopyKey key : member.all(CopyKey.class)) {
            claim(places, "@CopyKey(" + key.value() + ")", key.order(), member);
            attribute = attribute.withCopyKey(
                    key.value(),
                    new AttributeSpec.KeyPart(
                            key.order(),
                            key.width(),
                            key.descending(),
                            key.format(),
                            key.pattern(),
                            codec(key.codec(), plain)));
        }
        if (member.find(ETag.class).isPresent()) attribute = attribute.withRole(AttributeSpec.Role.ETAG);
        if (member.find(Timestamp.class).isPresent()) attribute = attribute.withRole(AttributeSpec.Role.TIMESTAMP);
        if (member.find(Flatten.class).isPresent()) attribute = attribute.withRole(AttributeSpec.Role.FLATTENED);
        return withStorage(member, attribute);
    }

    private AttributeSpec withStorage(ReflectedClass.ReflectedField member, AttributeSpec plain) {
        AttributeSpec attribute = plain;
        for (Property name : member.all(Property.class)) {
            attribute = attribute.withStoredName(name.value()).withFormerNames(List.of(name.formerly()));
        }
        for (Stored types : member.all(Stored.class)) {
            attribute = attribute.withStoredTypes(types.value(), types.alsoReads());
        }
        if (member.find(Large.class).isPresent()) attribute = attribute.asLarge();
        if (member.find(Json.class).isPresent()) attribute = attribute.withConverter(json(plain.type()));
        for (Convert convert : member.all(Convert.class)) {
            requireFits(JavaTypes.argument(convert.value(), Converter.class), plain, convert.value());
            attribute = attribute.withConverter((Converter<?, ?>) JavaTypes.instantiate(convert.value()));
        }
        for (Default text : member.all(Default.class)) {
            attribute = attribute.withDefault(
                    converter -> BuiltInConverters.parseDefault(converter.storedType(), text.value()));
        }
        return attribute;
    }

    /** Declaration order is no basis for stored data: moving a field would change every key. */
    private void claim(Set<String> places, String key, int order, ReflectedClass.ReflectedField member) {
        if (!places.add(key + order)) {
            problems.add(
                    member.field().getDeclaringClass().getSimpleName() + "." + member.name(),
                    "another " + key + " part has order " + order + "; give each part its own");
        }
    }

    private static SchemaSpec.KeyFormat merge(SchemaSpec.KeyFormat format, String prefix, String separator) {
        return new SchemaSpec.KeyFormat(
                agree("prefix", format.prefix(), prefix), agree("separator", format.separator(), separator));
    }

    private static String agree(String setting, String earlier, String given) {
        if (!earlier.isEmpty() && !given.isEmpty() && !earlier.equals(given)) {
            throw new IllegalArgumentException("another part gives another " + setting);
        }
        return given.isEmpty() ? earlier : given;
    }

    private static @Nullable KeyCodec<?> codec(Class<?> type, AttributeSpec attribute) {
        if (type == void.class) return null;
        Object made = JavaTypes.instantiate(type);
        Type codecType = made instanceof Supplier ? JavaTypes.argument(type, Supplier.class) : type;
        if (!((made instanceof Supplier<?> supplier ? supplier.get() : made) instanceof KeyCodec<?> codec)) {
            throw new IllegalArgumentException(type.getName() + " is neither a KeyCodec nor a Supplier of one");
        }
        Type handled = JavaTypes.argument(codecType, KeyCodec.class);
        Optional<ValueRecord> wrapper = ValueRecord.of(attribute.type());
        if (wrapper.isPresent() && JavaTypes.raw(handled) == wrapper.get().boxedContent()) {
            return wrapper.get().around(codec);
        }
        requireFits(handled, attribute, type);
        return codec;
    }

    private static void requireFits(Type handled, AttributeSpec attribute, Class<?> helper) {
        if (!JavaTypes.raw(handled).isAssignableFrom(attribute.boxedType())) {
            throw new IllegalArgumentException(helper.getSimpleName() + " is for " + handled.getTypeName()
                    + ", but the field is " + attribute.type().getTypeName());
        }
    }

    private Converter<?, ?> json(Type type) {
        try {
            return rules.json() != null ? rules.json().apply(type) : JsonConverter.of(type);
        } catch (NoClassDefFoundError e) {
            throw new IllegalArgumentException(
                    "@Json needs jackson-databind: add the dependency, and on the module path require it", e);
        }
    }
}
