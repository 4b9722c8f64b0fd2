package dev.tablewalk.mapper.internal.model;

import dev.tablewalk.keys.KeyCodec;
import dev.tablewalk.mapper.Convert;
import dev.tablewalk.mapper.Converter;
import dev.tablewalk.mapper.CopyKey;
import dev.tablewalk.mapper.Default;
import dev.tablewalk.mapper.ETag;
import dev.tablewalk.mapper.Flatten;
import dev.tablewalk.mapper.Index;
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
import dev.tablewalk.mapper.Unique;
import dev.tablewalk.mapper.internal.convert.BuiltInConverters;
import dev.tablewalk.mapper.internal.convert.JsonConverter;
import dev.tablewalk.mapper.internal.convert.TypeRules;
import dev.tablewalk.mapper.internal.convert.ValueRecord;
import dev.tablewalk.mapper.internal.reflect.AzureStorageBean;
import dev.tablewalk.mapper.internal.reflect.JavaTypes;
import dev.tablewalk.mapper.internal.reflect.MappingProblems;
import dev.tablewalk.mapper.internal.reflect.MemberAnnotations;
import dev.tablewalk.mapper.internal.reflect.ObjectFactory;
import dev.tablewalk.mapper.internal.reflect.ReflectedClass;
import dev.tablewalk.spi.IndexEntry;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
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

    private static final Map<String, AttributeSpec.Role> BEAN_ROLES = Map.of(
            "getPartitionKey", AttributeSpec.Role.PARTITION_KEY,
            "getRowKey", AttributeSpec.Role.ROW_KEY,
            "getEtag", AttributeSpec.Role.ETAG,
            "getTimestamp", AttributeSpec.Role.TIMESTAMP);

    private final TypeRules rules;
    private final MappingProblems problems;
    private final Set<String> places = new HashSet<>();
    private final List<AttributeSpec> attributes = new ArrayList<>();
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
        ObjectFactory factory = AzureStorageBean.is(type) ? readBean(generic) : readFields(generic);
        Naming own = type.getAnnotation(Naming.class);
        Kind kind = type.getAnnotation(Kind.class);
        return new SchemaSpec(
                type,
                attributes,
                factory,
                own == null ? naming : own.value(),
                partitionFormat,
                rowFormat,
                kind == null ? null : new SchemaSpec.Discriminator(kind.property(), kind.value(), kind.unmarked()),
                stamped || JavaTypes.lineage(type).anyMatch(each -> each.isAnnotationPresent(Stamped.class)),
                rules);
    }

    private ObjectFactory readFields(Type generic) {
        Class<?> type = JavaTypes.raw(generic);
        ReflectedClass reflected = new ReflectedClass(generic, problems);
        for (ReflectedClass.ReflectedField member : reflected.fields()) {
            String where = reflected.where(member);
            MemberAnnotations annotations = member.annotations();
            checkRoles(where, annotations, member.stored());
            if (!member.stored()) continue;
            problems.check(where, () -> ForeignAnnotations.check(type, member.name(), annotations, false));
            Type content = JavaTypes.resolve(member.optionalKind().content(member.type()), generic);
            Function<Object, @Nullable Object> getter =
                    problems.get(type.getSimpleName(), () -> reflected.getter(member), object -> object);
            problems.check(
                    where,
                    () -> attributes.add(
                            attribute(where, annotations, AttributeSpec.of(member.name(), content, getter))));
        }
        return problems.get(type.getSimpleName(), () -> reflected.factory(problems), values -> values);
    }

    private ObjectFactory readBean(Type generic) {
        Class<?> type = JavaTypes.raw(generic);
        AzureStorageBean bean = new AzureStorageBean(type, problems);
        for (AzureStorageBean.BeanProperty property : bean.properties()) {
            String where = type.getSimpleName() + "." + property.name();
            checkRoles(where, property.annotations(), true);
            problems.check(where, () -> {
                ForeignAnnotations.check(type, property.name(), property.annotations(), true);
                attributes.add(beanAttribute(where, property, generic));
            });
        }
        return problems.get(type.getSimpleName(), bean::factory, values -> values);
    }

    private AttributeSpec beanAttribute(String where, AzureStorageBean.BeanProperty property, Type owner) {
        AttributeSpec.Role role = BEAN_ROLES.get(property.getter().getName());
        // There a row may lack a primitive too, so all types are taken boxed.
        Type type = JavaTypes.resolve(property.getter().getGenericReturnType(), owner);
        AttributeSpec plain = AttributeSpec.of(
                property.name(), type instanceof Class<?> raw ? JavaTypes.boxed(raw) : type, property::get);
        if (type == Byte[].class) plain = plain.withConverter(BuiltInConverters.BOXED_BYTES);
        AttributeSpec annotated = attribute(
                where,
                property.annotations(),
                role == null ? plain.withStoredName(property.storedName()) : plain.withRole(role));
        if (role == null ? BEAN_ROLES.containsValue(annotated.role()) : role != annotated.role()) {
            throw new IllegalArgumentException(
                    "a class of azure-storage has its keys, ETag and timestamp from TableServiceEntity; remove the annotation");
        }
        return annotated;
    }

    private void checkRoles(String where, MemberAnnotations annotations, boolean stored) {
        List<String> roles = ROLES.stream()
                .filter(annotations::has)
                .map(role -> "@" + role.getSimpleName())
                .toList();
        if (roles.size() > (stored ? 1 : 0)) {
            problems.add(
                    where,
                    String.join(" and ", roles) + (stored ? " exclude each other" : " on a field that is not stored"));
        }
    }

    private AttributeSpec attribute(String where, MemberAnnotations member, AttributeSpec plain) {
        AttributeSpec attribute = plain;
        for (PartitionKey key : member.all(PartitionKey.class)) {
            claim(where, "@PartitionKey", key.order());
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
            claim(where, "@RowKey", key.order());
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
            claim(where, "@CopyKey(" + key.value() + ")", key.order());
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
        for (Index index : member.all(Index.class)) {
            attribute = indexed(where, attribute, index.value(), index.order(), IndexEntry.Kind.SHARED);
        }
        for (Unique index : member.all(Unique.class)) {
            IndexEntry.Kind kind = index.inPartition() ? IndexEntry.Kind.IN_PARTITION : IndexEntry.Kind.UNIQUE;
            attribute = indexed(where, attribute, index.value(), index.order(), kind);
        }
        if (member.has(ETag.class)) attribute = attribute.withRole(AttributeSpec.Role.ETAG);
        if (member.has(Timestamp.class)) attribute = attribute.withRole(AttributeSpec.Role.TIMESTAMP);
        if (member.has(Flatten.class)) attribute = attribute.withRole(AttributeSpec.Role.FLATTENED);
        return withStorage(member, attribute);
    }

    private AttributeSpec indexed(String where, AttributeSpec attribute, String name, int order, IndexEntry.Kind kind) {
        if (!name.isEmpty()) claim(where, "index " + name, order);
        return attribute.withIndex(name, order, kind);
    }

    private AttributeSpec withStorage(MemberAnnotations member, AttributeSpec plain) {
        AttributeSpec attribute = plain;
        for (Property name : member.all(Property.class)) {
            attribute = attribute.withStoredName(name.value()).withFormerNames(List.of(name.formerly()));
        }
        for (Stored types : member.all(Stored.class)) {
            attribute = attribute.withStoredTypes(types.value(), types.alsoReads());
        }
        if (member.has(Large.class)) attribute = attribute.asLarge();
        if (member.has(Json.class)) attribute = attribute.withConverter(json(plain.type()));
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
    private void claim(String where, String key, int order) {
        if (!places.add(key + " " + order)) {
            problems.add(where, "another " + key + " part has order " + order + "; give each part its own");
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
