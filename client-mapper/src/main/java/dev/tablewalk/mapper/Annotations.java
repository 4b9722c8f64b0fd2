package dev.tablewalk.mapper;

import dev.tablewalk.keys.KeyCodec;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads a class's annotations into a blueprint. */
final class Annotations {
    private static final List<Class<? extends Annotation>> ROLES = List.of(
            PartitionKey.class, RowKey.class, ETag.class, Timestamp.class, Flatten.class, Json.class, Convert.class);

    private final Problems problems;
    private Blueprint.Frame partitionFrame = Blueprint.Frame.NONE;
    private Blueprint.Frame rowFrame = Blueprint.Frame.NONE;

    private Annotations(Problems problems) {
        this.problems = problems;
    }

    /** The naming applies unless the class has its own. */
    static Blueprint read(Type generic, UnaryOperator<String> naming, Problems problems) {
        return new Annotations(problems).blueprint(generic, naming);
    }

    private Blueprint blueprint(Type generic, UnaryOperator<String> naming) {
        Class<?> type = Types.raw(generic);
        JavaClass javaClass = new JavaClass(generic, problems);
        List<Attribute<?, ?>> attributes = new ArrayList<>();
        Set<String> places = new HashSet<>();
        for (JavaClass.Slot slot : javaClass.slots) {
            String where = javaClass.where(slot);
            List<String> roles = ROLES.stream()
                    .filter(role -> slot.find(role).isPresent())
                    .map(role -> "@" + role.getSimpleName())
                    .toList();
            if (roles.size() > (slot.stored() ? 1 : 0)) {
                problems.add(
                        where,
                        String.join(" and ", roles)
                                + (slot.stored() ? " exclude each other" : " on a field that is not stored"));
            }
            if (!slot.stored()) continue;
            Type content = Types.resolve(slot.wrapper().content(slot.type()), generic);
            Function<Object, @Nullable Object> getter =
                    problems.get(type.getSimpleName(), () -> javaClass.getter(slot), object -> object);
            problems.check(
                    where,
                    () -> attributes.add(attribute(slot, new Attribute<>(slot.name(), content, getter), places)));
        }
        Blueprint.Factory factory =
                problems.get(type.getSimpleName(), () -> javaClass.factory(problems), values -> values);
        Naming own = type.getAnnotation(Naming.class);
        Kind kind = type.getAnnotation(Kind.class);
        return new Blueprint(
                type,
                attributes,
                factory,
                own == null ? naming : own.value(),
                partitionFrame,
                rowFrame,
                kind == null ? null : new Blueprint.Mark(kind.property(), kind.value()));
    }

    private Attribute<?, ?> attribute(JavaClass.Slot slot, Attribute<Object, Object> plain, Set<String> places) {
        Attribute<Object, Object> attribute = plain;
        for (PartitionKey key : slot.all(PartitionKey.class)) {
            claim(places, "@PartitionKey", key.order(), slot);
            partitionFrame = merge(partitionFrame, key.prefix(), key.separator());
            attribute = attribute.key(
                    Attribute.Role.PARTITION_KEY,
                    new Attribute.KeyPart(key.order(), key.width(), key.descending(), codec(key.codec(), plain)));
        }
        for (RowKey key : slot.all(RowKey.class)) {
            claim(places, "@RowKey", key.order(), slot);
            rowFrame = merge(rowFrame, key.prefix(), key.separator());
            attribute = attribute.key(
                    Attribute.Role.ROW_KEY,
                    new Attribute.KeyPart(key.order(), key.width(), key.descending(), codec(key.codec(), plain)));
        }
        for (CopyKey key : slot.all(CopyKey.class)) {
            claim(places, "@CopyKey(" + key.value() + ")", key.order(), slot);
            attribute = attribute.copyKey(
                    key.value(),
                    new Attribute.KeyPart(key.order(), key.width(), key.descending(), codec(key.codec(), plain)));
        }
        if (slot.find(ETag.class).isPresent()) attribute = attribute.etag();
        if (slot.find(Timestamp.class).isPresent()) attribute = attribute.timestamp();
        if (slot.find(Flatten.class).isPresent()) attribute = attribute.flattened();
        return attribute.with(copy -> {
            slot.find(Property.class).ifPresent(name -> copy.storedName = name.value());
            slot.find(Json.class).ifPresent(json -> copy.converter = json(plain.type));
            slot.find(Convert.class).ifPresent(convert -> {
                requireFits(Types.argument(convert.value(), Converter.class), plain, convert.value());
                copy.converter = (Converter<?, ?>) Types.instantiate(convert.value());
            });
            slot.find(Default.class)
                    .ifPresent(text ->
                            copy.fallback = converter -> Converters.parse(converter.storedType(), text.value()));
        });
    }

    /** Declaration order is no basis for stored data: moving a field would change every key. */
    private void claim(Set<String> places, String key, int order, JavaClass.Slot slot) {
        if (!places.add(key + order)) {
            problems.add(
                    slot.field().getDeclaringClass().getSimpleName() + "." + slot.name(),
                    "another " + key + " part has order " + order + "; give each part its own");
        }
    }

    private static Blueprint.Frame merge(Blueprint.Frame frame, String prefix, String separator) {
        return new Blueprint.Frame(
                agree("prefix", frame.prefix(), prefix), agree("separator", frame.separator(), separator));
    }

    private static String agree(String setting, String earlier, String given) {
        if (!earlier.isEmpty() && !given.isEmpty() && !earlier.equals(given)) {
            throw new IllegalArgumentException("another part gives another " + setting);
        }
        return given.isEmpty() ? earlier : given;
    }

    private static @Nullable KeyCodec<?> codec(Class<?> type, Attribute<?, ?> attribute) {
        if (type == void.class) return null;
        Object made = Types.instantiate(type);
        Type codecType = made instanceof Supplier ? Types.argument(type, Supplier.class) : type;
        if (!((made instanceof Supplier<?> supplier ? supplier.get() : made) instanceof KeyCodec<?> codec)) {
            throw new IllegalArgumentException(type.getName() + " is neither a KeyCodec nor a Supplier of one");
        }
        requireFits(Types.argument(codecType, KeyCodec.class), attribute, type);
        return codec;
    }

    private static void requireFits(Type handled, Attribute<?, ?> attribute, Class<?> helper) {
        if (!Types.raw(handled).isAssignableFrom(attribute.boxedType())) {
            throw new IllegalArgumentException(helper.getSimpleName() + " is for " + handled.getTypeName()
                    + ", but the field is " + attribute.type.getTypeName());
        }
    }

    private static Converter<?, ?> json(Type type) {
        try {
            return new JsonConverter(type);
        } catch (NoClassDefFoundError e) {
            throw new IllegalArgumentException(
                    "@Json needs jackson-databind: add the dependency, and on the module path require it", e);
        }
    }
}
