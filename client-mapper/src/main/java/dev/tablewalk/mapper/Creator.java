package dev.tablewalk.mapper;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** The constructor that makes an immutable class, where there are several or the parameter names were not compiled in. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.CONSTRUCTOR)
public @interface Creator {
    /** The field that each parameter fills. Not needed when compiling with {@code -parameters}. */
    String[] value() default {};
}
