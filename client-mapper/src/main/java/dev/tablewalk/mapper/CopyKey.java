package dev.tablewalk.mapper;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Keeps a copy of each row in the same partition, under a row key that starts with this field, as a second index. A row in which the field is null has no copy. See {@link Partition#by}. */
@Documented
@Repeatable(CopyKey.All.class)
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD})
public @interface CopyKey {
    /** The name of the copy: letters and digits. Fields that give the same name are parts of one key. */
    String value();

    /** This part's place among several: lower comes first. */
    int order() default 0;

    /** For whole numbers: pads to this many digits, and refuses negatives. Without it, any value fits. For text: its one length. */
    int width() default 0;

    /** Puts greater values first. For numbers, times and UUIDs. */
    boolean descending() default false;

    /** For a time or a UUID in a table that other programs write. */
    KeyFormat format() default KeyFormat.USUAL;

    /** For a time: a pattern such as {@code yyyyMMddHH}, as {@code Keys.time} takes it. */
    String pattern() default "";

    /** A class with a no-argument constructor that is a {@code KeyCodec}, or a {@code Supplier} of one. */
    Class<?> codec() default void.class;

    /** Holds several; the compiler uses it. */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.FIELD, ElementType.METHOD})
    @interface All {
        /** The copy keys. */
        CopyKey[] value();
    }
}
