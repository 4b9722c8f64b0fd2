package dev.tablewalk.mapper;

import dev.tablewalk.model.EdmType;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Chooses the stored type of a field, for a table that other programs write too. docs/shared-tables.md lists the types that each kind of
 * field can have. Filters then compare values, in whichever of these types a row holds them.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD})
public @interface Stored {
    /** The type in which a new or changed value is written. */
    EdmType value();

    /** Other types that are read. A value that you do not change keeps its type. */
    EdmType[] alsoReads() default {};
}
