package dev.tablewalk.mapper;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Lets {@link MappedTable#queryBy} find rows by this field, in any partition. On a collection it indexes each element. A row in which the field is null
 * has no entry. The entries lie in a second table, so a write that changes one takes two more round trips.
 */
@Documented
@Repeatable(Index.All.class)
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD})
public @interface Index {
    /** The name of the index: letters and digits. Fields that give the same name form one index together. The default is the field's stored name. */
    String value() default "";

    /** This field's place among several: lower comes first. */
    int order() default 0;

    /** Holds several; the compiler uses it. */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.FIELD, ElementType.METHOD})
    @interface All {
        /** The indexes. */
        Index[] value();
    }
}
