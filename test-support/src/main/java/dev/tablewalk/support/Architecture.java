package dev.tablewalk.support;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;

/** Checks on the direction of a module's dependencies, made on its compiled source. */
public final class Architecture {
    /** The core's public classes. */
    public static final String PUBLIC_CORE = "dev\\.tablewalk\\.((model|keys|http|admin)\\.)?[A-Z][\\w$]*";

    /** Those, and the door that it has for its sibling modules. */
    public static final String SHARED_CORE = PUBLIC_CORE + "|dev\\.tablewalk\\.spi\\..*";

    private final JavaClasses classes;
    private final String root;

    /** {@code root} is the module's top package, and {@code member} any class of its source. */
    public Architecture(String root, Class<?> member) {
        this.root = root;
        classes = new ClassFileImporter()
                .importUrl(member.getProtectionDomain().getCodeSource().getLocation());
    }

    public JavaClasses classes() {
        return classes;
    }

    /** Every class lies in one of these packages, named from the root, and uses none that comes later in the list. */
    public void assertLayers(String... packages) {
        assertLayers(type -> false, packages);
    }

    /**
     * The same for a module whose top package holds both its facades and the plain types that they take. The other
     * packages may use these plain types of it, and nothing else.
     */
    public void assertLayers(Predicate<JavaClass> plainType, String... packages) {
        List<String> order = Stream.of(packages).map(name -> root + name).toList();
        Assertions.assertEquals(
                Set.copyOf(order), all().map(JavaClass::getPackageName).collect(Collectors.toSet()));
        assertNone(use -> {
            JavaClass target = use.getTargetClass().getBaseComponentType();
            return order.indexOf(target.getPackageName())
                            > order.indexOf(use.getOriginClass().getPackageName())
                    && !(target.getPackageName().equals(root) && plainType.test(target));
        });
    }

    /** Of the other modules' classes, it uses only those whose names match. */
    public void assertUsesOnly(String pattern) {
        assertNone(use -> {
            String name = use.getTargetClass().getBaseComponentType().getName();
            return name.startsWith("dev.tablewalk.") && !classes.contain(name) && !name.matches(pattern);
        });
    }

    /** No class changes a static field, or keeps a map or a set in one, but for these. */
    public void assertNoStaticState(String... allowed) {
        List<String> found = all().flatMap(type -> type.getFields().stream())
                .filter(field -> field.getModifiers().contains(JavaModifier.STATIC)
                        && !field.getName().startsWith("$"))
                .filter(field -> !field.getModifiers().contains(JavaModifier.FINAL) || isMutable(field.reflect()))
                .map(field -> field.getOwner().getSimpleName() + "." + field.getName())
                .toList();
        Assertions.assertEquals(List.of(allowed), found);
    }

    private static boolean isMutable(java.lang.reflect.Field field) {
        try {
            field.setAccessible(true);
            Object value = field.get(null);
            boolean holds = value instanceof Map || value instanceof java.util.Collection;
            return holds && !value.getClass().getName().matches(".*(Immutable|Unmodifiable).*");
        } catch (IllegalAccessException e) {
            throw new AssertionError(e);
        }
    }

    /** Every field of these classes is final. */
    public void assertFinalFields(Class<?>... types) {
        for (Class<?> type : types) {
            classes.get(type)
                    .getFields()
                    .forEach(field -> Assertions.assertTrue(
                            field.getModifiers().contains(JavaModifier.FINAL), field + " is not final"));
        }
    }

    private Stream<JavaClass> all() {
        return classes.stream().filter(type -> !type.getSimpleName().equals("module-info"));
    }

    private void assertNone(Predicate<Dependency> forbidden) {
        List<String> found = all().flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .filter(forbidden)
                .map(Dependency::getDescription)
                .toList();
        Assertions.assertEquals(List.of(), found);
    }
}
