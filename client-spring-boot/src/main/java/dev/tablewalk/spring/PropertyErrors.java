package dev.tablewalk.spring;

import java.time.Duration;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;
import org.springframework.core.env.Environment;

/** Start-up failures that name the property at fault. Spring's own reports would print its value too, which may be a secret. */
final class PropertyErrors {
    private PropertyErrors() {}

    /** {@code property} is without the prefix. */
    static IllegalStateException wrong(String property, String problem) {
        return new IllegalStateException(TablewalkProperties.PREFIX + "." + property + ": " + problem);
    }

    /** Blames the property for an argument that the library refuses. The library's messages hold no secrets. */
    static <T> T blaming(String property, Supplier<T> action) {
        try {
            return action.get();
        } catch (IllegalArgumentException e) {
            throw wrong(property, String.valueOf(e.getMessage()));
        }
    }

    /** Binds the properties, and refuses a name that is not known, since a mistyped setting would silently have no effect. */
    static TablewalkProperties bind(Environment environment) {
        try {
            return Binder.get(environment)
                    .bindOrCreate(
                            TablewalkProperties.PREFIX,
                            Bindable.of(TablewalkProperties.class),
                            new NoUnboundElementsBindHandler(BindHandler.DEFAULT, new UnboundElementsSourceFilter()));
        } catch (BindException e) {
            if (e.getCause() instanceof UnboundConfigurationPropertiesException unbound) {
                throw new IllegalStateException("Tablewalk has no such property: "
                        + unbound.getUnboundProperties().stream()
                                .map(property -> property.getName().toString())
                                .collect(Collectors.joining(", ")));
            }
            Class<?> type = e.getTarget().getType().toClass();
            throw new IllegalStateException(e.getName() + ": the value is not "
                    + (type == Class.class
                            ? "the full name of a class, such as com.example.Order"
                            : type == Duration.class ? "a duration, such as 30s" : "a valid " + type.getSimpleName()));
        }
    }
}
