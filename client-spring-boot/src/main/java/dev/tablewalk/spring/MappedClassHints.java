package dev.tablewalk.spring;

import dev.tablewalk.mapper.MappedTable;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.generate.GenerationContext;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.beans.factory.aot.BeanRegistrationAotContribution;
import org.springframework.beans.factory.aot.BeanRegistrationAotProcessor;
import org.springframework.beans.factory.aot.BeanRegistrationCode;
import org.springframework.beans.factory.aot.BeanRegistrationCodeFragments;
import org.springframework.beans.factory.aot.BeanRegistrationCodeFragmentsDecorator;
import org.springframework.beans.factory.support.RegisteredBean;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.javapoet.ClassName;

/** Prepares each {@code MappedTable} bean for an ahead-of-time build, with hints for the classes that the mapper reaches by reflection. */
final class MappedClassHints implements BeanRegistrationAotProcessor {
    @Override
    public @Nullable BeanRegistrationAotContribution processAheadOfTime(RegisteredBean bean) {
        if (bean.getBeanClass() != MappedTable.class) return null;
        Class<?> mapped = bean.getBeanType().getGeneric(0).toClass();
        Set<Class<?>> types = new LinkedHashSet<>();
        collect(mapped, types);
        boolean ours = MappedTableRegistrar.FACTORY.equals(
                bean.getMergedBeanDefinition().getFactoryBeanName());
        return new BeanRegistrationAotContribution() {
            @Override
            public void applyTo(GenerationContext context, BeanRegistrationCode code) {
                types.forEach(type -> context.getRuntimeHints()
                        .reflection()
                        .registerType(
                                type,
                                MemberCategory.DECLARED_FIELDS,
                                MemberCategory.INVOKE_DECLARED_CONSTRUCTORS,
                                MemberCategory.INVOKE_DECLARED_METHODS));
            }

            @Override
            public BeanRegistrationCodeFragments customizeBeanRegistrationCodeFragments(
                    GenerationContext context, BeanRegistrationCodeFragments usual) {
                return ours ? beside(mapped, usual) : usual;
            }
        };
    }

    /** The generated code names the mapped class, which need not be public, so it goes into that package. */
    private static BeanRegistrationCodeFragments beside(Class<?> mapped, BeanRegistrationCodeFragments usual) {
        return new BeanRegistrationCodeFragmentsDecorator(usual) {
            @Override
            public ClassName getTarget(RegisteredBean bean) {
                return ClassName.get(mapped).topLevelClassName();
            }
        };
    }

    private static void collect(@Nullable Class<?> type, Set<Class<?>> found) {
        if (type == null || type.isPrimitive() || type.getName().startsWith("java.") || !found.add(type)) return;
        collect(type.getComponentType(), found);
        collect(type.getSuperclass(), found);
        if (type.isSealed()) Stream.of(type.getPermittedSubclasses()).forEach(kind -> collect(kind, found));
        collectNamed(type, found);
        for (Field field : type.getDeclaredFields()) {
            if (Modifier.isStatic(field.getModifiers())) continue;
            collectWithin(ResolvableType.forField(field), found);
            collectNamed(field, found);
        }
    }

    private static void collectWithin(ResolvableType type, Set<Class<?>> found) {
        collect(type.resolve(), found);
        // A type variable may refer to itself.
        if (type.getType() instanceof ParameterizedType) {
            Stream.of(type.getGenerics()).forEach(argument -> collectWithin(argument, found));
        }
    }

    /** Annotations name converters, codecs and kinds. */
    private static void collectNamed(AnnotatedElement element, Set<Class<?>> found) {
        for (Annotation annotation : element.getAnnotations()) {
            for (Object value :
                    AnnotationUtils.getAnnotationAttributes(annotation).values()) {
                if (value instanceof Class<?> named) collect(named, found);
                if (value instanceof Class<?>[] named) Stream.of(named).forEach(each -> collect(each, found));
            }
        }
    }
}
