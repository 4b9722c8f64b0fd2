package dev.tablewalk.mapper.internal.model;

import dev.tablewalk.mapper.internal.reflect.JavaTypes;
import dev.tablewalk.mapper.internal.reflect.MemberAnnotations;
import java.lang.annotation.Annotation;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Refuses a field that another mapper is told not to store. Obeying could lose data, since such an annotation is often meant for a web reply alone.
 * Passing over it could store a secret.
 */
final class ForeignAnnotations {
    private static final Pattern LEAVES_OUT =
            Pattern.compile("\\w*(Ignored?|Transient|Exclude|NotSaved|NotMapped|IgnoreSave|NotPersistent)");

    private ForeignAnnotations() {}

    /** Any annotation of ours on the field shows that it is meant to be stored. {@code renames} says whether azure-storage's names are obeyed. */
    static void check(Class<?> owner, String field, MemberAnnotations annotations, boolean renames) {
        if (annotations.stream().anyMatch(MemberAnnotations::isOurs)) return;
        Stream<Annotation> onClass = JavaTypes.lineage(owner)
                .flatMap(type -> Stream.of(type.getDeclaredAnnotations()))
                .filter(mark -> nameOf(mark).equals("JsonIgnoreProperties")
                        && JavaTypes.element(mark, "value") instanceof String[] names
                        && List.of(names).contains(field));
        Stream.concat(
                        annotations.stream()
                                .filter(mark -> LEAVES_OUT.matcher(nameOf(mark)).matches()),
                        onClass)
                .findFirst()
                .ifPresent(mark -> {
                    throw new IllegalArgumentException(
                            "@" + mark.annotationType().getName()
                                    + " tells another mapper to leave it out; add Tablewalk's @Ignore to leave it out here, or @Property to store it");
                });
        if (!renames
                && annotations.stream()
                        .anyMatch(mark -> List.of("StoreAs", "Encrypt").contains(nameOf(mark)))) {
            throw new IllegalArgumentException(
                    "azure-storage's annotations count only in a subclass of its TableServiceEntity; give the stored name in @Property");
        }
    }

    private static String nameOf(Annotation annotation) {
        return annotation.annotationType().getSimpleName();
    }
}
