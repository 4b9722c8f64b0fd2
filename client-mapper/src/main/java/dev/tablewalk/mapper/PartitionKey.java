package dev.tablewalk.mapper;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** The field is the partition key, or a part of it. It is stored in the key alone. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD})
public @interface PartitionKey {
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

    /** A constant first part, which keeps the rows of one kind together. Say it on any one part. */
    String prefix() default "";

    /** Joins the parts as {@code Keys.joined} does, for a table that exists already; see also {@link KeyFormat#NO_SEPARATOR}. Say it on any one part. */
    String separator() default "";
}
