package dev.tablewalk.mapper.internal.reflect;

import dev.tablewalk.mapper.Ignore;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.List;
import java.util.stream.Stream;

/** The annotations of one field, wherever they stand: on the field itself, or on its getters and setters. The first place that has one decides. */
public record MemberAnnotations(List<AnnotatedElement> places) {
    public <A extends Annotation> List<A> all(Class<A> annotation) {
        return places.stream()
                .map(element -> List.of(element.getAnnotationsByType(annotation)))
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    public boolean has(Class<? extends Annotation> annotation) {
        return !all(annotation).isEmpty();
    }

    public Stream<Annotation> stream() {
        return places.stream().flatMap(place -> Stream.of(place.getAnnotations()));
    }

    public static boolean isOurs(Annotation annotation) {
        return annotation.annotationType().getPackage().equals(Ignore.class.getPackage());
    }
}
