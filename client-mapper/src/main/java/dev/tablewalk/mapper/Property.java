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

    /** Earlier names. They are read and filtered on where a row lacks the new one, and a write that has read the row moves them. */
    String[] formerly() default {};
}
