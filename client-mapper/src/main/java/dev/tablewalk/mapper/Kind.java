package dev.tablewalk.mapper;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Lets the class share a table with others: its rows are marked, and it sees no others. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Kind {
    /** The mark. */
    String value();

    /** The property that holds the mark. */
    String property() default "Kind";

    /** What the rows without any mark are, such as those from before the class had a kind. */
    Unmarked unmarked() default Unmarked.REFUSED;

    /** What to make of a row that has no mark. */
    enum Unmarked {
        /** It is a bad row if it has this class's keys and one of its properties, since leaving it out could hide data. */
        REFUSED,
        /** It is of this class, and gets its mark when it is next written. */
        OWN,
        /** It is not of this class. The service can then leave out the other kinds' rows, which saves requests. */
        FOREIGN
    }
}
