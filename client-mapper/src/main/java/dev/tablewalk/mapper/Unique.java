package dev.tablewalk.mapper;

import dev.tablewalk.model.UniqueValueException;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * No two rows may have the same value in this field, whatever their partitions. A write that would give a second row the value throws
 * {@link UniqueValueException}. Null is no value. It is also an {@link Index}, and {@link MappedTable#findBy} finds the row.
 */
@Documented
@Repeatable(Unique.All.class)
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD})
public @interface Unique {
    /** The name of the index: letters and digits. Fields that give the same name form one index together. The default is the field's stored name. */
    String value() default "";

    /** This field's place among several: lower comes first. */
    int order() default 0;

    /** Unique within each partition alone. That takes no second table and no more round trips, only one more write in the row's transaction. */
    boolean inPartition() default false;

    /** Holds several; the compiler uses it. */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.FIELD, ElementType.METHOD})
    @interface All {
        /** The indexes. */
        Unique[] value();
    }
}
