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
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.core.env.Environment;

/** Start-up failures that name the property at fault. Spring's own reports would print its value too, which may be a secret. */
final class PropertyErrors {
    private PropertyErrors() {}

    static final class WrongProperty extends IllegalStateException {
        private static final long serialVersionUID = 1L;

        WrongProperty(String message) {
            super(message);
        }
    }

    /** Puts the message in Spring Boot's short report, in place of a stack trace. */
    @Order(Ordered.HIGHEST_PRECEDENCE)
    static final class Analyzer extends AbstractFailureAnalyzer<WrongProperty> {
        @Override
        protected FailureAnalysis analyze(Throwable failure, WrongProperty cause) {
            return new FailureAnalysis(
                    String.valueOf(cause.getMessage()),
                    "Correct that property in the application's configuration.",
                    cause);
        }
    }

    /** {@code property} is without the prefix. */
    static IllegalStateException wrong(String property, String problem) {
        return new WrongProperty(TablewalkProperties.PREFIX + "." + property + ": " + problem);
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
                throw new WrongProperty("Tablewalk has no such property: "
                        + unbound.getUnboundProperties().stream()
                                .map(property -> property.getName().toString())
                                .collect(Collectors.joining(", ")));
            }
            Class<?> type = e.getTarget().getType().toClass();
            throw new WrongProperty(e.getName() + ": the value is not "
                    + (type == Class.class
                            ? "the full name of a class that is on the class path"
                            : type == Duration.class ? "a duration, such as 30s" : "a valid " + type.getSimpleName()));
        }
    }
}
