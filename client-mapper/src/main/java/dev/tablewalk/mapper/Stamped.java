package dev.tablewalk.mapper;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes each row keep the ids of its last few writes, so that an insert or a conditional write whose reply is lost can be settled
 * by reading the row. Such a call then nearly always succeeds or fails for certain, and {@code update} applies its change exactly
 * once. Without faults it costs no extra request.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Stamped {}
