package dev.tablewalk.mapper.internal.reflect;

import dev.tablewalk.mapper.Ignore;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A class that was written for Microsoft's retired azure-storage, seen as its version 8.6.6 sees it. A property is a public {@code getX} with a
 * public {@code void setX} of the same type; fields and {@code isX} do not count. Its types are known by their names, so we do not depend on it.
 */
public final class AzureStorageBean {
    private static final String PACKAGE = "com.microsoft.azure.storage.table.";
    private static final String BASE_CLASS = PACKAGE + "TableServiceEntity";

    /** One getter with its setter. Its name is that which a Java field would have. */
    public record BeanProperty(
            String name, String storedName, Method getter, Method setter, MemberAnnotations annotations) {
        public @Nullable Object get(Object bean) {
            return call(getter, bean);
        }
    }

    private final Class<?> type;
    private final List<BeanProperty> properties = new ArrayList<>();

    public static boolean is(Class<?> type) {
        return JavaTypes.lineage(type).anyMatch(each -> each.getName().equals(PACKAGE + "TableEntity"));
    }

    public AzureStorageBean(Class<?> type, MappingProblems problems) {
        this.type = type;
        List<Method> methods = Stream.of(type.getMethods())
                .sorted(Comparator.comparing(Method::getName))
                .toList();
        for (Method method : methods) {
            String name = method.getName();
            if (List.of("readEntity", "writeEntity").contains(name)
                    && !method.getDeclaringClass().getName().equals(BASE_CLASS)) {
                problems.add(
                        type.getSimpleName(),
                        "its own " + name
                                + " decides what is stored; say the same in a class of its own, or with EntitySchema.builder");
            }
            if (!name.matches("get.+") || name.equals("getLastModified") || method.getParameterCount() > 0) continue;
            methods.stream()
                    .filter(setter -> setter.getName().equals("s" + name.substring(1))
                            && setter.getReturnType() == void.class
                            && List.of(setter.getParameterTypes()).equals(List.of(method.getReturnType())))
                    .findFirst()
                    .ifPresent(setter ->
                            problems.check(type.getSimpleName() + "." + name + "()", () -> add(method, setter)));
        }
        Stream.<AnnotatedElement>concat(methods.stream(), fields())
                .filter(place -> Stream.of(place.getAnnotations())
                        .anyMatch(a -> MemberAnnotations.isOurs(a) && !(a instanceof Ignore)))
                .filter(place -> properties.stream()
                        .noneMatch(known -> known.annotations.places().contains(place)))
                .forEach(
                        place -> problems.add(
                                type.getSimpleName() + "." + ((Member) place).getName(),
                                "it is annotated, but azure-storage stores only what has a public getter and setter and no @Ignore"));
    }

    private Stream<Field> fields() {
        return JavaTypes.lineage(type).flatMap(each -> Stream.of(each.getDeclaredFields()));
    }

    private void add(Method getter, Method setter) {
        List<Method> pair = List.of(getter, setter);
        if (marks(pair, "Ignore").findAny().isPresent()) return;
        if (marks(pair, "Encrypt").findAny().isPresent()) {
            throw new IllegalArgumentException(
                    "azure-storage encrypts it, which Tablewalk cannot do; keep this class on that SDK");
        }
        String bare = getter.getName().substring("get".length());
        List<String> storedNames = marks(pair, "StoreAs")
                .map(AzureStorageBean::storedName)
                .distinct()
                .toList();
        if (storedNames.size() > 1) {
            throw new IllegalArgumentException("its getter and its setter give different names in @StoreAs");
        }
        String name = AccessorName.fieldOf(getter.getName(), type);
        // The accessors that these override count too, so that no wish to leave it out is passed over.
        Stream<Method> overridden = JavaTypes.lineage(type)
                .flatMap(each -> Stream.of(each.getDeclaredMethods()))
                .filter(method -> method.getName().equals(getter.getName())
                        || method.getName().equals(setter.getName()));
        MemberAnnotations annotations = new MemberAnnotations(Stream.<Stream<? extends AnnotatedElement>>of(
                        pair.stream(),
                        overridden,
                        fields().filter(field -> field.getName().equals(name)))
                .<AnnotatedElement>flatMap(places -> places)
                .toList());
        if (annotations.has(Ignore.class)) return;
        properties.add(new BeanProperty(
                name,
                storedNames.isEmpty() ? bare : storedNames.get(0),
                JavaTypes.open(getter),
                JavaTypes.open(setter),
                annotations));
    }

    private static Stream<Annotation> marks(List<Method> methods, String simpleName) {
        return methods.stream()
                .flatMap(method -> Stream.of(method.getAnnotations()))
                .filter(annotation -> annotation.annotationType().getName().equals(PACKAGE + simpleName));
    }

    private static String storedName(Annotation storeAs) {
        return String.valueOf(JavaTypes.element(storeAs, "name"));
    }

    /** The keys, the ETag and the timestamp are among them. */
    public List<BeanProperty> properties() {
        return properties;
    }

    /** A setter is not called for an absent property, so the class's own initial value stays. */
    public ObjectFactory factory() {
        JavaTypes.instantiate(type);
        return values -> {
            Object bean = JavaTypes.instantiate(type);
            for (int i = 0; i < values.length; i++) {
                Object value = values[i];
                if (value != null) call(properties.get(i).setter, bean, value);
            }
            return bean;
        };
    }

    private static @Nullable Object call(Method method, Object bean, Object... arguments) {
        try {
            return method.invoke(bean, arguments);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(method.getName() + " threw " + e.getCause(), e.getCause());
        }
    }
}
