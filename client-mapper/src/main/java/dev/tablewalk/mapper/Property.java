package dev.tablewalk.mapper;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Stores the field under another name. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD})
public @interface Property {
    /** The stored name. */
    String value();

    /** Earlier names. For as long as they are declared, the value is written under all its names, and an edit to any of them is read. So the class can run beside its older version. */
    String[] formerly() default {};
}
