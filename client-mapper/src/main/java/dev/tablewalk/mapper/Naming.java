package dev.tablewalk.mapper;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.Locale;
import java.util.function.UnaryOperator;

/** How the names of a class's fields become names of properties. */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Naming {
    /** The policy. */
    Policy value();

    /** The policies, shown for the field {@code firstName}. */
    enum Policy implements UnaryOperator<String> {
        /** {@code FirstName}, as .NET programs expect. The default. */
        PASCAL_CASE,
        /** {@code firstName}. */
        AS_DECLARED,
        /** {@code first_name}. */
        SNAKE_CASE;

        @Override
        public String apply(String name) {
            return switch (this) {
                case PASCAL_CASE -> Character.toUpperCase(name.charAt(0)) + name.substring(1);
                case AS_DECLARED -> name;
                case SNAKE_CASE ->
                    name.replaceAll("(?<=[\\p{Ll}\\d])(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll})", "_")
                            .toLowerCase(Locale.ROOT);
            };
        }
    }
}
