package dev.tablewalk.mapper;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Lets a text or a byte array pass the limit of 64 KiB for a property, up to that of 1 MiB for the row. A value over 64 KiB is spread over several
 * properties of the same row, so it is written atomically. It cannot be filtered on. It also works with {@link Json}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD})
public @interface Large {}
